; Undo a last + or - whose operand may be the larger number. try_operand does the other
; cases itself. Both routines have this contract:
; In:       A:DE = low, BC = slack, HL = the operand
; Out:      A:DE and BC = the window that the rest must hit, or carry if that is empty
; Destroys: HL

; rest + operand, so the window moves down, and is cut off at 1.
undo_add: proc
        local cut
        ex de,hl
        scf
        sbc hl,de
        sbc a,0                         ; A:HL = the new low - 1
        jr c,cut
        ld de,1                         ; put the 1 back
        add hl,de
        adc a,d
        ex de,hl
        ret
cut:    ld a,b
        inc a
        jr z,window_from_one            ; an ENDLESS slack stays so
        add hl,bc                       ; the new high - 1, which is the slack above 1
        ccf
        ret c                           ; it is still negative
        ld b,h
        ld c,l
        endp                            ; on into window_from_one

; Out:      A:DE = 1, and no carry
window_from_one:
        ld de,1
        xor a
        ret

; operand - rest, so the rest is from operand - high, or 1, to operand - low.
undo_subtract_from: proc
        local cut
        add a,255
        ret c                           ; low has a top byte, so it is above any operand
        scf
        sbc hl,de                       ; the new high - 1
        ret c
        sbc hl,bc                       ; the new low - 1
        jr c,cut
        inc hl
        ex de,hl                        ; the slack is as it was
        xor a
        ret
cut:    add hl,bc                       ; the new high - 1 is the slack above 1
        ld b,h
        ld c,l
        jr window_from_one
        endp
