; Plays the expression forward, and keeps it if it is the nearest yet.

; In:       chosen, joins
; Destroys: every register but BC, IX and IY
consider: proc
        local done
        push ix                         ; play moves it
        push bc
        ld h,0                          ; a trial, which writes nothing
        call play_all
        jr c,done                       ; a window lets through values that do not divide
        ld de,(block_target)
        ld c,a                          ; zero, as the value is a tile or in the root's window
        call order                      ; the larger of the value and the target
        or a
        sbc hl,de                       ; the gap
        ld de,(best_gap)
        sbc hl,de                       ; less the best gap
        jr nc,done                      ; the window dates from before the best answer
        add hl,de                       ; it is nearer: the gap again
        ld (best_gap),hl
        ld b,a                          ; zero: no steps yet
        ld a,h
        or l
        ex af,af'                       ; remember whether any gap is left
        ld hl,block_steps               ; again, and this time write it down
        call play_all
        ld (block_value),hl             ; its upper two bytes are zero already
        exx
        ld a,b                          ; the steps that make_step counted
        ld (block_length),a
        ex af,af'
        jp z,search_over                ; the target is reached
done:   pop bc
        pop ix
        ret
        endp

; Work out the whole expression.
; In:       HL = where to write its steps, or H = 0 for nowhere
; Out:      as play; B' = B plus the number of steps that were written
play_all:
        exx                             ; HL' is where to write
        ld ix,hand                      ; on into play

; Work out the expression from one slot on: the part from left to right, and then with the rest.
; In:       IX = the slot, HL' = where to write the steps, or H' = 0 for nowhere
; Out:      A:HL = the value, or carry if a step is illegal
; Destroys: F, BC, DE, IX, BC', DE', HL'
play:   proc
        local each_join
        call get_tile                   ; A:HL is the value so far
each_join:
        ld b,(ix + JOIN)                ; what joins it to the next slot
        inc b                           ; test B, and keep the carry clear
        dec b
        ret z                           ; that was the last slot
        inc ix                          ; the next slot
        ld c,a
        push bc                         ; the join, and the value so far
        push hl
        call m,play                     ; ENDS_PART: it joins the whole of the rest
        pop de                          ; C:DE is the value so far, and A:HL the rest's
        pop bc
        bit 7,b
        call z,get_tile                 ; or else only the next tile
        call nc,make_step               ; unless a step of the rest was illegal
        jr nc,each_join
        ret
        endp

; Out:      A:HL = the tile in slot IX; no carry
get_tile:
        ld l,(ix + CHOSEN)              ; a tile is one byte
        xor a
        ld h,a
        ret

; As calculate, but the step is written down too.
; In:       HL' = where, or H' = 0 for nowhere
; Out:      HL' = the next step, and B' has counted this one
make_step:
        exx
        inc h                           ; test H'
        dec h
        exx
        jr z,calculate                  ; only a trial
        call order
        call write_number               ; the larger operand
        push bc                         ; pass the operator to D'
        exx
        pop de
        res 7,d                         ; without ENDS_PART
        ld (hl),d                       ; the operator
        inc hl
        inc b                           ; one more step
        exx
        call swap
        call write_number               ; the smaller
        call calculate                  ; on into write_number

; In:       A:HL = a number, HL' = a field of a step
; Out:      HL' = the next field
; Destroys: DE'
write_number:
        push hl                         ; pass the low 16 bits to DE'
        exx
        pop de
        ld (hl),e                       ; low byte first
        inc hl
        ld (hl),d
        inc hl
        ld (hl),a
        inc hl
        inc hl                          ; its fourth byte is zero already
        exx
        ret
