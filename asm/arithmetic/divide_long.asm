; Long division of a 24-bit number, a byte at a time. Leading bytes that are
; below the divisor cost next to nothing.

; In:       C:DE = the dividend, HL = the divisor, 1 to 32767
; Out:      C:DE = the quotient, HL = the remainder
; Destroys: AF, B
divide_long: proc
        local wide, next_byte, bits, four, two, one
        ld a,l
        and 128
        or h
        jr nz,wide
        call divide_long_byte
        ld l,a
        ld h,0
        ret
wide:   ld a,c
        ld b,h
        ld c,l
        ld hl,0
        or a
        call nz,next_byte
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

; Bring the byte A down to the remainder HL; A becomes the quotient's byte.
next_byte:
        inc h
        dec h
        jr nz,bits
        ld h,l
        ld l,a
        or a
        sbc hl,bc
        add hl,bc
        jr nc,too_much
        xor a
        ret
too_much:
        ld l,h
        ld h,0
bits:   call four
        call four
        rla
        cpl
        ret
four:   call two
two:    call one
one:    rla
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
        local three_bytes, two_bytes
        ld a,c
        or a
        jr nz,three_bytes
        ld a,d
        ld d,c
        cp l
        jr c,divide_step
        ld b,e
        ld e,a
        xor a
two_bytes:
        call divide_step
        ld d,e
        ld e,b
        jr divide_step
three_bytes:
        ld b,e
        ld e,c
        xor a
        call divide_step
        ld c,e
        ld e,d
        jr two_bytes
        endp

; In:       A:E = the dividend, L = the divisor, above A and 1 to 127
; Out:      E = the quotient, A = the remainder
; Destroys: F, H
divide_step:
        rept 8
        rl e                            ; takes in the last quotient bit, inverted
        rla
        cp l
        jr c,$ + 3
        sub l
        endm
        ld h,a
        ld a,e
        rla
        cpl
        ld e,a
        ld a,h
        ret
