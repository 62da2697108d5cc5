; Arithmetic on 24-bit numbers, in few bytes. Unless a routine says otherwise:
; In:       A:HL and C:DE = the operands, from 1 up
; Out:      A:HL = the result, with carry if the true one is not a positive whole number that fits
; Destroys: B, C:DE, C':DE'

; One step, with the larger operand first.
; In:       B = the operator in ASCII; bit 7 is ignored
calculate: proc
        local lowers
        call order
        bit 2,b
        jr nz,lowers                    ; "-" or "/"
        bit 0,b
        jr z,multiply_ordered           ; "*"
sum:    add hl,de
        adc a,c
        ret nc
saturate:                               ; the carry is set: give the largest number
        sbc a,a
        ld h,a
        ld l,a
        ret
lowers: bit 1,b
        jr nz,divide                    ; "/", or on into subtract
        endp

; A result below 1 comes out as 1. It keeps BC and DE.
subtract:
        scf                             ; one too many, so that zero borrows too
        sbc hl,de
        sbc a,c
        jr nc,add_one
        ld hl,1
        ld a,h
        ret

; The quotient, rounded up. The carry means nothing.
divide_up:
        call divide
        ret nc
add_one:
        inc l
        ret nz
        inc h
        ret nz
        inc a
        ret

; One operand must fit in 16 bits. A product that does not fit comes out as the largest number.
multiply:
        if not OPT_KINDS                ; with that rule, operands are as multiply_ordered needs
        call order
        inc d
        dec d
        jr z,multiply_ordered
        add a,255
        jr c,saturate                   ; over 16 bits by over 8
        inc a
        endif

; The same, for 24 bits by 8 or 16 bits by 16.
multiply_ordered:
        ld c,a
        ex de,hl                        ; C:DE is multiplied by HL
        ld b,l
        inc h
        dec h
        jr z,multiply_byte
        push hl
        push de
        call multiply_byte              ; by the low byte
        pop de
        pop bc
        ld c,d                          ; then add 256 times the larger, by the high byte
        ld d,e
        ld e,0
        jr halve_multiplier

; Russian multiplication: halve B and double C:DE, and add C:DE whenever B is odd.
; In:       C:DE and B = the operands
multiply_byte: proc
        local odd, double, last
        xor a
        ld h,a
        ld l,a
        jr halve_multiplier
odd:    add hl,de
        adc a,c
        jr c,saturate
double: sla e
        rl d
        rl c
        jr c,saturate
halve_multiplier:
        srl b
        jr z,last
        jr nc,double
        jr odd
last:   ret nc                          ; B was zero
        jr sum
        endp

; Binary division.
; Out:      A:HL = the quotient, rounded down; C:DE = the remainder, with carry if there is one
divide: proc
        local each_bit, fits, next_bit
        ld b,a
        or c
        or d
        ld a,b
        jr nz,divide_wide               ; most divisions are of 16 bits by 8, which is far quicker
        ld b,16
        ld a,h
        cp e
        ld a,c                          ; A is the remainder, and starts at zero
        jr nc,each_bit
        ld a,h                          ; the quotient has only 8 bits
        ld h,l
        ld l,c
        ld b,8
each_bit:
        add hl,hl                       ; bring down a bit, and make room for one of the quotient
        rla
        jr c,fits
        cp e
        jr c,next_bit
fits:   sub e
        inc l
next_bit:
        djnz each_bit
        ld e,a
        add a,255                       ; carry if there is a remainder
        ld a,c
        ret
        endp

; The same for any operands: double the divisor until it passes the dividend, then halve it
; back, and take a bit of the quotient each time.
divide_wide: proc
        local double, halve, fits
        exx
        ld de,0                         ; C':DE' collects the quotient
        ld c,e
        exx
        ld b,0                          ; counts the doublings
double: inc b
        sla e
        rl d
        rl c
        jr c,halve
        sbc hl,de                       ; compare
        sbc a,c
        add hl,de
        adc a,c
        jr nc,double
        or a
halve:  rr c                            ; the first carry is the divisor's 25th bit
        rr d
        rr e
        sbc hl,de
        sbc a,c
        jr nc,fits
        add hl,de                       ; it does not go: put it back, which carries
        adc a,c
fits:   ccf
        exx
        rl e
        rl d
        rl c
        exx
        djnz halve
        ex de,hl                        ; what is left is the remainder
        ld c,a
        or d
        or e
        add a,255
        exx
        push de
        ld a,c
        exx
        pop hl
        ret
        endp

; Out:      A:HL = the larger, C:DE = the smaller; carry if they were exchanged. It keeps B.
order:  or a
        sbc hl,de
        sbc a,c
        add hl,de
        adc a,c                         ; this carries just if the subtraction borrowed
        ret nc

; Exchange A:HL and C:DE. It keeps B and the flags.
swap:   push af
        ld a,c
        ex (sp),hl
        ld c,h
        pop hl
        ex de,hl
        ret
