; Add and subtract two words at once, whichever is the larger.
; Out:      HL = HL + DE, DE = their difference
; Destroys: AF
sum_and_difference: proc
        local ordered
        ld a,l
        sub e
        ld a,h
        sbc a,d
        jr nc,ordered
        ex de,hl
        or a
ordered:
        push hl
        sbc hl,de
        ex (sp),hl
        add hl,de
        pop de
        ret
        endp
