; Long division of a 24-bit number, a byte at a time. Leading bytes that are
; below the divisor cost next to nothing.

; Eight bits of a division. The quotient's bits come out inverted: seven in E,
; below a stray one, and the last in the carry.
; In:       A:E = the dividend, L = the divisor, above A and 1 to 127
; Out:      A = the remainder
divide_bits macro
        rept 8
        rl e
        rla
        cp l
        jr c,$ + 3
        sub l
        endm
        endm

; In:       C:DE = the dividend, HL = the divisor, 1 to 32767
; Out:      C:DE = the quotient, HL = the remainder
; Destroys: AF, B
divide_long: proc
        local wide_divisor, both_wide, next_byte, four_bits, two_bits, one_bit
        ld a,l
        and 128
        or h
        jr nz,wide_divisor
        call divide_long_byte
        ld l,a
        ld h,0
        ret
wide_divisor:
        ld a,c
        or a
        jr nz,both_wide
        ex de,hl
        call divide
        ld d,b
        ld e,c
        ld c,0
        ret
both_wide:                              ; the top byte holds the divisor once at most
        ld b,h
        ld c,l
        ld l,a
        ld h,0
        ld a,1
        sbc hl,bc
        jr nc,$ + 4
        add hl,bc
        dec a
        push af
        ld a,d
        call next_byte
        ld d,a
        ld a,e
        call next_byte
        ld e,a
        pop af
        ld c,a
        ret
next_byte:
        call four_bits
        call four_bits
        rla
        cpl
        ret
four_bits:
        call two_bits
two_bits:
        call one_bit
one_bit:
        rla
        adc hl,hl
        sbc hl,bc
        ret nc
        add hl,bc
        ret
        endp

; In:       C:DE = the dividend, L = the divisor, 1 to 127
; Out:      C:DE = the quotient, A = the remainder
; Destroys: F, B, H
divide_long_byte: proc
        local three_bytes
        ld a,c
        or a
        jr nz,three_bytes
        ld a,d
        ld d,c
        cp l
        call nc,divide_bytes
        jr divide_step
three_bytes:
        ld b,e
        ld e,c
        ld c,0
        cp l
        jr c,$ + 7
        xor a
        call divide_step
        ld c,e
        ld e,d
        call divide_step
        ld d,e
        ld e,b
        endp                            ; on into divide_step

; In:       A:E = the dividend, L = the divisor, above A and 1 to 127
; Out:      E = the quotient, A = the remainder
; Destroys: F, H
divide_step:
        divide_bits
        ld h,a
        ld a,e
        rla
        cpl
        ld e,a
        ld a,h
        ret

; A byte is seldom many times its divisor, so this one doubles the divisor up to it.
; In:       A = the dividend, L = the divisor, 1 to 127
; Out:      D = the quotient, A = the remainder
; Destroys: F, B, H
divide_bytes: proc
        local double, halve, too_large
        ld h,l
        ld b,0
        ld d,b
double: inc b
        sla h
        jr c,halve
        cp h
        jr nc,double
        or a
halve:  rr h
        cp h
        jr c,too_large
        sub h
too_large:
        ccf
        rl d
        djnz halve
        ret
        endp
