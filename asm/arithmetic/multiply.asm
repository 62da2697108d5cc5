; Russian multiplication: halve one factor, double the other, and add the doubled one
; whenever the halved one is odd.

; In:       HL, DE = the factors
; Out:      HL = their product, or carry if that needs more than 16 bits
; Destroys: AF, DE
; Cost:     10 bytes, 41/166/521 T
multiply: proc
        local e_is_narrow
        ld a,d
        or a
        jr z,e_is_narrow
        ex de,hl
        ld a,d
        add a,255                       ; two factors above 255 always overflow
        ret c
e_is_narrow:
        ld a,e
        endp                            ; on into multiply_byte

; In:       HL, A = the factors
; Out:      HL = their product, or carry if that needs more than 16 bits
; Destroys: AF, DE
; Cost:     33 bytes, 46/161/482 T
multiply_byte: proc
        local no_sum_yet, first_odd, double, by_one, by_zero
no_sum_yet:
        srl a
        jr c,first_odd
        jr z,by_zero
        add hl,hl
        jp nc,no_sum_yet
        ret
first_odd:
        jr z,by_one
        ld d,h
        ld e,l                          ; DE is the sum from here on
double: add hl,hl
        ret c                           ; A is not zero, so this would have been added
        srl a
        jr nc,double
        ex de,hl
        add hl,de
        ret z                           ; still from the halving
        ex de,hl
        jp nc,double
        ret
by_zero:
        ld h,a
        ld l,a
by_one: or a
        ret
        endp
