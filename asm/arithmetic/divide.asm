; Binary division: double the divisor until it passes the dividend, then halve it back,
; taking one bit of the quotient each time.

; In:       HL = the dividend, DE = the divisor
; Out:      BC = the quotient, HL = the remainder, or carry if the divisor is zero
; Destroys: AF, DE
; Cost:     68 bytes, 23/414/1994 T
divide: proc
        local double, passed, halve, fits, narrow, double_byte, halve_byte, byte_fits
        ld a,d
        or e
        scf
        ret z
        ld b,0                          ; counts the doublings
        ld a,h
        or d
        jr z,narrow
        ld a,h
        ex de,hl
double: inc b
        add hl,hl
        jr c,passed
        cp h                            ; by the high bytes alone: at worst one doubling too many
        jr nc,double
        or a
passed: ex de,hl
        ld a,b
        ld bc,0
halve:  rr d                            ; the first carry is the divisor's 17th bit
        rr e
        sbc hl,de
        jr nc,fits
        add hl,de
fits:   ccf
        rl c
        rl b
        dec a
        jp nz,halve
        ret

narrow: ld c,b
        ld a,l
double_byte:
        inc b
        sla e
        jr c,halve_byte
        cp e
        jr nc,double_byte
        or a
halve_byte:
        rr e
        sub e
        jr nc,byte_fits
        add a,e
byte_fits:
        ccf
        rl c
        djnz halve_byte
        ld l,a
        ret
        endp
