; Undo a last + or - whose operand may be the larger number. try_operand does the other
; cases itself. Both routines have this contract:
; In:       A:DE = low, BC = slack, HL = the operand
; Out:      A:DE and BC = the window that the rest must hit, or carry if that is empty
; Destroys: HL

; rest + operand, so the window moves down, and is cut off at 1.
undo_add: proc
        local cut
        ex de,hl                        ; HL = low, DE = the operand
        scf
        sbc hl,de                       ; low - the operand - 1
        sbc a,0                         ; A:HL = the new low - 1
        jr c,cut                        ; the new low would be below 1
        ld de,1                         ; put the 1 back
        add hl,de
        adc a,d                         ; with any carry into the top byte
        ex de,hl                        ; A:DE = the new low
        ret
cut:    ld a,b
        inc a                           ; zero for ENDLESS
        jr z,window_from_one            ; an ENDLESS slack stays so
        add hl,bc                       ; the new high - 1, which is the slack above 1
        ccf                             ; carry unless it came up to zero
        ret c                           ; it is still negative
        ld b,h
        ld c,l                          ; BC = the new slack
        endp                            ; on into window_from_one

; Out:      A:DE = 1, and no carry
window_from_one:
        ld de,1
        xor a
        ret

; operand - rest, so the rest is from operand - high, or 1, to operand - low.
undo_subtract_from: proc
        local cut
        add a,255                       ; carry unless the top byte is zero
        ret c                           ; low has a top byte, so it is above any operand
        scf
        sbc hl,de                       ; the new high - 1
        ret c                           ; the operand is no more than low
        sbc hl,bc                       ; the new low - 1
        jr c,cut                        ; the new low would be below 1
        inc hl                          ; put the 1 back
        ex de,hl                        ; the slack is as it was
        xor a                           ; no top byte, and no carry
        ret
cut:    add hl,bc                       ; the new high - 1 is the slack above 1
        ld b,h
        ld c,l                          ; BC = the new slack
        jr window_from_one
        endp
