; A round against the clock.

DEAL_FRAMES     equ 3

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
        repeat_for_tiles next_tile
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
