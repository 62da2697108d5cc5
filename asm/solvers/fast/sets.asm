; Fill in a set's record, from the records of smaller sets.

; In:       A = rest = the set; size = its size
; Destroys: AF, BC, DE, HL, BC', HL'
prepare_set:
        ld b,a
        or 3
        ld l,a
        ld h,BOUNDS
        ld (hl),b
        ld a,(size)
        dec a
        jr z,prepare_tile
        call find_most
        ld a,(size)
        sub 3
        jr c,prepare_pair
        jp z,list_triple
        ld hl,(rest)
        set 1,l
        ld (hl),0                       ; no list yet
        ret

; In:       HL = the tile's size, A = 0
prepare_tile: proc
        local clear
        dec l
        ld (hl),a
        dec l
        ld (hl),a
        ld hl,(rest)
        ld b,4
clear:  ld (hl),a
        inc l
        djnz clear
        if OPT_TWINS
        ld hl,(rest)
        dec h
        ld b,l
        ld a,(hl)
        srl l                           ; before the first tile lies a zero of the empty set's
        cp (hl)
        ret nz
        ld hl,twins
        ld a,b
        or (hl)
        ld (hl),a
        endif
        ret
        endp

prepare_pair:
        ld a,(rest)
        take_first
        ld h,BOUNDS
        ld l,b
        ld e,(hl)                       ; the larger tile
        ld l,a
        ld b,(hl)
        ld hl,(rest)
        ld a,e
        add a,b
        ld (hl),a
        inc l
        ld a,e
        sub b
        ld (hl),a
        inc l
        push hl
        ld l,b
        call divide_exactly
        pop hl
        ld (hl),a
        inc l
        ld (hl),0
        dec b
        ret nz
        inc (hl)                        ; with a 1, most is one more than the product
        ret

; In:       E = a byte, L = a byte from 1 to E, below 128
; Out:      A = E / L, or 0 unless that is exact
; Destroys: F, E, H
divide_exactly: proc
        local inexact, below_twice
        ld a,e
        sub l
        cp l
        jr c,below_twice
        ld a,l
        dec a
        and e
        or l
        xor l
        jr nz,inexact                   ; the divisor ends in more zero bits
        call divide_step
        or a
        ld a,e
        ret z
inexact:
        xor a
        ret
below_twice:
        or a
        jr nz,inexact
        inc a
        ret
        endp

; Write most: a value that the set cannot exceed, or the largest long.
; It is the product of the tiles, but that a 1 does more by being added.
; Destroys: AF, BC, DE, HL
find_most: proc
        local add_one, store
        ld a,(rest)
        call take_last
        ld h,BOUNDS
        ld l,b
        ld b,(hl)
        call load_most
        dec b
        jr z,add_one
        inc b
        call multiply_long_byte
        jr store
add_one:
        push de
        push bc
        call take_last
        call load_most
        ld a,c
        pop bc
        pop hl
        add hl,de
        adc a,c
store:  ex de,hl
        ld c,a
        sbc a,a
        ld b,a                          ; all ones on overflow
        ld hl,(rest)
        dec h
        or e
        ld (hl),a
        inc l
        ld a,b
        or d
        ld (hl),a
        inc l
        ld a,b
        or c
        ld (hl),a
        ret
        endp

; In:       A = a set
; Out:      C:DE = its most
; Destroys: F, HL
load_most:
        ld l,a
        ld h,BOUNDS
        ld e,(hl)
        inc l
        ld d,(hl)
        inc l
        ld c,(hl)
        ret

; In:       A = a set, not empty
; Out:      B = its last tile, which is the smallest; A = the others
take_last: proc
        local next
        ld b,1
next:   rrc b
        cp b
        jr c,next
        xor b
        ret
        endp
