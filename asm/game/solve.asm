; Solve: the player types any tiles and target, and the Spectrum answers.

TARGET_FIELD    equ MAX_TILES           ; the fields before it are the tiles
TYPED_TARGET    equ ON_BLACK + GREEN

; Returns when the player asks for the menu.
solve_games: proc
        local next_key
        call empty_board
        ld hl,solving_words
        call phrase_line
        ld b,HEADER_ROW
        call show_bar
        ld hl,solve_keys_words
        call say_in_footer
        xor a
        ld (field),a
next_key:
        call show_prompt
        call wait_key
        cp "m"
        ret z
        call edit_game
        ld a,(field)
        cp TARGET_FIELD + 1
        jr c,next_key
        call show_solution
        call ask_for_more
        jr z,solve_games
        ret
        endp

; In:       A = a key
edit_game: proc
        local keys
        call is_digit
        jr c,extend_field
        ld hl,keys
        jp dispatch

keys:   on_key ENTER, next_field
        on_key " ", next_field
        on_key ",", next_field
        on_key DELETE, shorten_field
        on_key "z", shorten_field
        on_key OTHER_KEY, ignore_key
        endp

; In:       A = a digit
extend_field: proc
        local weigh
        sub "0"
        ld c,a
        ld b,0
        call read_field
        ld d,h
        ld e,l
        add hl,hl
        add hl,hl
        add hl,de
        add hl,hl
        add hl,bc
        ld de,MAX_TARGET
        ld a,(field)
        cp TARGET_FIELD
        jr z,weigh
        ld de,MAX_TILE
weigh:  ex de,hl
        or a
        sbc hl,de
        jr c,refuse_field
        ex de,hl
        ld a,h
        or l
        jr nz,write_field
        endp
refuse_field:
        ld hl,refusal_tune
        jp play_tune

; Drop a digit, or go back to the field before.
shorten_field: proc
        local go_back
        call read_field
        jr z,go_back
        ld bc,10
        call divide_small
        ld l,a
        jr write_field
go_back:
        ld a,(tile_count)
        or a
        jr z,refuse_field
        dec a
        ld (tile_count),a
        jr move_to_field
        endp

; An empty tile ends the tiles, once there are enough.
next_field: proc
        local empty
        call read_field
        ld a,(field)
        jr z,empty
        inc a
        cp TARGET_FIELD + 1
        jr z,move_to_field
        ld (tile_count),a
        jr move_to_field
empty:  cp MIN_TILES
        jr c,refuse_field
        cp TARGET_FIELD
        jr z,refuse_field
        ld a,TARGET_FIELD
        endp
move_to_field:
        ld (field),a
        jp click

; Out:      HL = the number in the current field, zero if it is empty
; Destroys: AF
read_field: proc
        local done
        ld hl,(target)
        ld a,(field)
        cp TARGET_FIELD
        jr z,done
        push bc
        call find_tile
        pop bc
done:   ld a,h
        or l
        ret
        endp

; In:       HL = the current field's new number
write_field: proc
        local tile
        ld a,(field)
        cp TARGET_FIELD
        jr nz,tile
        ld (target),hl
        ld a,TYPED_TARGET
        call draw_target
        jp click
tile:   ld c,a
        ld b,0
        ex de,hl
        ld hl,tiles
        add hl,bc
        ld (hl),e
        call draw_tile
        jp click
        endp

; Light the current field, and say what goes in it.
show_prompt: proc
        local for_target, hint
        call paint_fields
        ld a,(field)
        cp TARGET_FIELD
        jr z,for_target
        ld e,a
        inc e
        ld d,0
        ld hl,tile_words
        ld a,ON_BLACK + WHITE
        call say_message
        call new_line
        ld a,(field)
        cp MIN_TILES
        ld hl,no_more_words
        call nc,add_phrase
        jr hint
for_target:
        ld a,TYPED_TARGET
        call paint_target
        ld hl,target_words
        ld a,ON_BLACK + WHITE
        call say_message
        call new_line
hint:   ld b,MESSAGE_ROW + 2
        ld a,ON_BLACK + CYAN
        jp show_row
        endp

paint_fields:
        ld a,(field)
        ld c,a
        call light_tile
        ld a,OPEN_TARGET
        jp paint_target

show_solution:
        call paint_fields
        call clear_slate
        ld hl,thinking_words
        ld a,ON_BLACK + CYAN
        call say_message
        ld a,(tile_count)               ; every tile, whatever the level
        call run_solver
        ld hl,(spectrum_answer + ANSWER_VALUE)
        call say_verdict
        ld b,SLATE_ROW
        ld d,SLATE_HEIGHT - 1
        call draw_frame
        ld ix,spectrum_answer
        at SLATE_ROW + 1, 2
        ld e,COLUMNS - 4
        ld a,CYAN
        call show_answer
        call effort_line
        ld b,SLATE_ROW + SLATE_HEIGHT - 1
        ld a,ON_BLACK + CYAN
        call show_row
        ld hl,(spectrum_answer + ANSWER_VALUE)
        jp play_verdict

field:          db 0
