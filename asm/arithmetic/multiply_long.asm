; Russian multiplication of a 24-bit number.

; In:       C:DE, HL = the factors
; Out:      A:HL = their product, or carry if that needs more than 24 bits
; Destroys: F, BC, DE
; Cost:     34 bytes, 94/419/1403 T
multiply_long:
        ld a,h
        or c
        jr z,multiply_word_byte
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

; In:       C:DE, B = the factors
; Out:      A:HL = their product, or carry if that needs more than 24 bits
; Destroys: F, BC, DE
; Cost:     28 bytes, 55/249/606 T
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

; The bits of L are taken from the top, so its leading zeros cost little.
; In:       DE, L = the factors, C = 0
; Out:      A:HL = their product; no carry
; Destroys: F
; Cost:     74 bytes, 118/178/301 T
multiply_word_byte: proc
        local bits
        ld a,l
        ld h,d
        ld l,e
skipped defl 0
        rept 8
        add a,a
        jr c,bits + skipped * 6
skipped defl skipped + 1
        endm
        ld h,a
        ld l,a
        ret
bits:   rept 7
        add hl,hl
        adc a,a                         ; the factor's bits leave as the product's come in
        jr nc,$ + 4
        add hl,de
        adc a,c
        endm
        or a
        ret
        endp
