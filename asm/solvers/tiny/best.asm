; Plays the expression forward, and keeps it if it is the nearest yet.

; In:       chosen, joins
; Destroys: every register but BC, IX and IY
consider: proc
        local measured, done
        push ix
        push bc
        push hl
        ld h,0                          ; a trial, which writes nothing
        call play_all
        jr c,done                       ; a window lets through values that do not divide
        or a
        jr nz,done                      ; far too large
        ld b,h                          ; BC keeps the value
        ld c,l
        ld de,(block_target)
        sbc hl,de
        jr nc,measured
        ex de,hl
        or a
        sbc hl,bc
measured:                               ; HL is the gap
        ld de,(best_gap)
        sbc hl,de
        jr nc,done                      ; the window dates from before the best answer
        add hl,de
        ld (best_gap),hl
        ld (block_value),bc
        ld (block_length),a             ; zero: write_step counts them
        push hl
        ld hl,block_steps
        call play_all
        pop hl
        ld a,h
        or l
        jp z,search_over
done:   check_clock
        pop hl
        pop bc
        pop ix
        ret
        endp

; Work out the whole expression.
; In:       HL = where to write its steps, or H = 0 for nowhere
; Out:      as play
play_all:
        exx
        ld ix,hand                      ; on into play

; Work out the expression from one slot on: the part from left to right, and then with the rest.
; In:       IX = the slot, HL' = where to write the steps, or H' = 0 for nowhere
; Out:      A:HL = the value, or carry if a step is illegal
; Destroys: F, BC, DE, IX, BC', DE', HL'
play:   proc
        local each_join
        call get_tile
each_join:
        ld b,(ix + JOIN)
        inc b
        dec b
        ret z                           ; that was the last slot
        inc ix
        ld c,a
        push bc                         ; the join, and the value so far
        push hl
        call m,play_rest
        pop de
        pop bc
        bit 7,b
        call z,get_tile
        call nc,make_step
        jr nc,each_join
        ret
play_rest equ play
        endp

; Out:      A:HL = the tile in slot IX; no carry
get_tile:
        ld l,(ix + CHOSEN)
        xor a
        ld h,a
        ret

; As calculate, but the step is written down too.
; In:       HL' = where, or H' = 0 for nowhere
; Out:      HL' = the next step
make_step:
        exx
        inc h
        dec h
        exx
        jr z,calculate
        call order
        call write_number
        push af
        ld a,b
        and 255 - ENDS_PART
        exx
        ld (hl),a                       ; the operator
        inc hl
        ex de,hl
        ld hl,block_length
        inc (hl)
        ex de,hl
        exx
        pop af
        call swap
        call write_number
        call calculate                  ; on into write_number

; In:       A:HL = a number, HL' = a field of a step
; Out:      HL' = the next field
; Destroys: DE'
write_number:
        push hl
        exx
        pop de
        ld (hl),e
        inc hl
        ld (hl),d
        inc hl
        ld (hl),a
        inc hl
        inc hl                          ; its fourth byte is zero already
        exx
        ret
