; Russian multiplication of a 24-bit number.

; In:       C:DE, HL = the factors
; Out:      A:HL = their product, or carry if that needs more than 24 bits
; Destroys: F, BC, DE
multiply_long: proc
        local overflow
        ld b,l
        ld a,h
        or a
        jr z,multiply_long_byte
        push bc
        push de
        ld b,h
        call multiply_long_byte
        pop de
        pop bc
        ret c
        add a,255
        ret c
        push hl                         ; the high byte's share, to be moved up a byte
        call multiply_long_byte
        pop de
        ret c
        ld b,a
        ld a,h
        add a,e
        ld h,a
        ld a,b
        adc a,d
        ret
        endp

; In:       C:DE, B = the factors
; Out:      A:HL = their product, or carry if that needs more than 24 bits
; Destroys: F, BC, DE
multiply_long_byte: proc
        local odd, double, halve, last
        xor a
        ld h,a
        ld l,a
        jr halve
odd:    add hl,de
        adc a,c
        ret c
double: sla e
        rl d
        rl c
        ret c                           ; B is not zero, so this would have been added
halve:  srl b
        jr z,last
        jr c,odd
        jp double
last:   ret nc
        add hl,de
        adc a,c
        ret
        endp
