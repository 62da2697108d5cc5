; Play: round after round against the clock.

STEPS_ROW       equ SLATE_ROW + 1
STEPS_COLUMN    equ 4
STEPS_WIDTH     equ 26
DEAL_FRAMES     equ 3

; Returns when the player asks for the menu.
play_rounds: proc
        local next_round
        call start_scores
next_round:
        call set_up_round
        call play_round
        call show_result
        call ask_for_more
        jr z,next_round
        ret
        endp

set_up_round:
        ld hl,(round_number)
        inc hl
        ld (round_number),hl
        call empty_board
        call show_scores
        ld b,SLATE_ROW
        ld d,SLATE_HEIGHT
        call draw_frame
        call new_line
        ld hl,operator_keys_text
        call add_string
        call show_upper_footer
        ld hl,round_keys_words
        call say_in_footer
        call wind_clock
        call deal
        ; and on into reveal_game

reveal_game:
        call turn_tiles
        ld a,OPEN_TARGET
        call draw_target
        call start_hand
        call clear_entry
        ld c,LEFT_GAUGE
        ld hl,best_words
        call label_gauge
        call show_best
        call show_hand
        ld hl,(tiles)
        ld e,l
        ld d,0
        ld c,h
        ld b,d
        ld hl,how_words
        ld a,ON_BLACK + CYAN
        jp say_message

; Turn the tiles over one by one, while the target spins.
turn_tiles: proc
        local next_tile, wait
        ld hl,(target)
        push hl
        xor a
next_tile:
        push af
        call draw_tile
        call deal_target
        ld a,ON_BLACK + MAGENTA
        call draw_target
        ld hl,deal_tune
        call play_tune
        ld b,DEAL_FRAMES
wait:   halt
        djnz wait
        pop af
        inc a
        cp MAX_TILES
        jr c,next_tile
        pop hl
        ld (target),hl
        ret
        endp

; Take keys until the target is reached, the player finishes, or the time is up.
play_round: proc
        local next_key, time_up
        call forget_key
        call start_clock
next_key:
        ld hl,(best_gap)
        ld a,h
        or l
        ret z
        call run_clock
        jr z,time_up
        call read_key
        jr z,next_key
        cp "f"
        jp z,end_step                   ; a step that lacks only its ENTER still counts
        call take_key
        jr next_key
time_up:
        call end_step
        ld hl,time_up_tune
        jp play_tune
        endp

; In:       A = a key
take_key: proc
        local refused, sound
        ld hl,(step_count)
        push hl
        call edit_step
        pop bc                          ; C = the steps before it
        jr c,refused
        ld a,(step_count)
        cp c
        push af
        call nz,show_best
        ld b,MESSAGE_ROW
        xor a
        call blank_row
        pop af
        ld hl,click_tune
        jr z,sound
        ld hl,step_tune
        jr sound
refused:
        ld a,BRIGHT + PAPER * RED + WHITE
        call say_message
        ld hl,refusal_tune
sound:  push hl
        call show_hand
        pop hl
        jp play_tune
        endp

show_best:
        ld hl,(best_answer + ANSWER_VALUE)
        call number_line
        ld c,LEFT_GAUGE
        ld a,ON_BLACK + YELLOW
        jp draw_gauge

; Show which tiles are free, the steps made, and the one being typed.
show_hand: proc
        local next_step, show_entry, show
        call paint_hand
        ld b,STEPS_ROW
next_step:
        ld a,b
        sub STEPS_ROW
        ld hl,step_count
        cp (hl)
        jr z,show_entry
        push bc
        call made_step_line
        pop bc
        ld a,ON_BLACK + WHITE
        call show
        jr next_step
show_entry:
        call entry_line
        ld a,ON_BLACK + GREEN
        call show
        ld a,b
        cp STEPS_ROW + MAX_STEPS + 1
        ret z
        call new_line                   ; where the entry was before an undo
        xor a
show:   ld c,STEPS_COLUMN
        ld e,STEPS_WIDTH
        jp show_left
        endp

; Make the line a step, its result standing out while it is free.
; In:       A = the step's place, from 0
made_step_line: proc
        local chosen
        push af
        add a,MAX_TILES
        call slot_address
        ld a,(ix + SLOT_SPENT_BY)
        or a
        ld a,YELLOW
        jr z,chosen
        ld a,WHITE
chosen: ld (result_ink),a
        pop af
        call step_address
        ld e,STEPS_WIDTH
        jp step_line
        endp

paint_hand: proc
        local next_tile, paint
        xor a
next_tile:
        push af
        call slot_address
        ld e,(ix + SLOT_SPENT_BY)
        inc e
        dec e
        jr z,paint
        ld a,(step_count)
        cp e
        ld e,SPENT_TILE
        jr nc,paint
        ld e,CHOSEN_TILE
paint:  pop af
        push af
        call paint_tile
        pop af
        inc a
        cp MAX_TILES
        jr c,next_tile
        ret
        endp
