; Division by repeated subtraction: the baseline for divide.

; In:       HL = the dividend, DE = the divisor
; Out:      BC = the quotient, HL = the remainder, or carry if the divisor is zero
; Destroys: AF
; Cost:     17 bytes, 23/21460/2031672 T
divide_repeated: proc
        local again
        ld a,d
        or e
        scf
        ret z
        ld bc,0 - 1
        or a
again:  inc bc
        sbc hl,de
        jp nc,again
        add hl,de
        or a
        ret
        endp
