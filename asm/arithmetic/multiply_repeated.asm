; Multiplication by repeated addition: the baseline for multiply_byte.

; In:       HL, A = the factors
; Out:      HL = their product, or carry if that needs more than 16 bits
; Destroys: AF, DE
; Cost:     13 bytes, 29/752/7683 T
multiply_repeated: proc
        local again
        ex de,hl
        ld hl,0
        or a
        ret z
again:  add hl,de
        ret c
        dec a
        jp nz,again
        ret
        endp
