; Long division of a 24-bit number, a byte at a time. Leading bytes that are
; below the divisor cost next to nothing. It needs divide.asm.

; Bring down some of E's bits, from the top. The quotient's bits come out inverted:
; the last in the carry, and the others at the bottom of E.
; In:       A:E = the dividend, L = the divisor, above A and 1 to 127
; Out:      A = the remainder
divide_bits macro bits
        rept bits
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
; Cost:     76 bytes, 221/602/1453 T
divide_long: proc
        local wide_divisor, both_wide, top_done, next_byte, four_bits, two_bits, one_bit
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
        jr nc,top_done
        add hl,bc
        dec a
top_done:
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
; Cost:     30 bytes, 299/492/873 T
divide_long_byte: proc
        local three_bytes, middle_byte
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
        jr c,middle_byte
        xor a
        call divide_step
        ld c,e
middle_byte:
        ld e,d
        call divide_step
        ld d,e
        ld e,b
        endp                            ; on into divide_step

; In:       A:E = the dividend, L = the divisor, above A and 1 to 127
; Out:      E = the quotient, A = the remainder
; Destroys: F, H
; Cost:     63 bytes, 250/256/258 T
divide_step:
        divide_bits 8
        ld h,a
        ld a,e
        rla
        cpl
        ld e,a
        ld a,h
        ret

; A byte is seldom 16 times its divisor, so half the bits can mostly be skipped.
; In:       A = the dividend, L = the divisor, 1 to 127
; Out:      D = the quotient, A = the remainder
; Destroys: F, B, H
; Cost:     58 bytes, 203/224/347 T
divide_bytes: proc
        local every_bit
        ld b,e
        ld e,a
        rept 4
        rrca
        endm
        ld h,a
        and 15
        cp l
        jr nc,every_bit
        ld e,h
        divide_bits 4
        ld h,a
        ld a,e
        rla
        cpl
        and 15
        ld d,a
        ld e,b
        ld a,h
        ret
every_bit:
        xor a
        call divide_step
        ld d,e
        ld e,b
        ret
        endp
