; Shows the player's hand while a round runs.

STEPS_ROW       equ SLATE_ROW + 1
STEPS_COLUMN    equ 4
STEPS_WIDTH     equ 26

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
        repeat_for_tiles next_tile
        ret
        endp
