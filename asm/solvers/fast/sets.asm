; Fill in a set's record, from the records of smaller sets.

; In:       A = rest = the set; size = its size
; Destroys: AF, BC, DE, HL, BC', HL'
prepare_set: proc
        ld l,a
        ld h,DETAILS
        ld a,(size)
        ld (hl),a
        dec a
        jr z,prepare_tile
        call find_most
        ld a,(size)
        sub 3
        jr c,prepare_pair
        jp z,list_triple
        if OPT_REACH
        dec a
        jp z,find_paired_most
        endif
        ret
        endp

; In:       HL = the tile's details, A = 0
prepare_tile: proc
        local clear
        ld b,3
clear:  inc l
        ld (hl),a
        dec h
        ld (hl),a
        inc h
        djnz clear
        if OPT_TWINS
        ld hl,(rest)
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

prepare_pair: proc
        local no_one, inexact
        ld hl,(rest)
        ld a,l
        call take_last
        ld l,a
        ld e,(hl)                       ; the larger tile
        ld l,b
        ld b,(hl)
        ld hl,(rest)
        inc l
        inc l
        inc l
        ld a,b
        cp 2
        sbc a,a
        and 1
        ld (hl),a                       ; the excess of most over the product
        inc h
        push hl
        dec l
        ld a,e
        sub b
        ld (hl),a
        dec l
        ld a,e
        add a,b
        ld (hl),a
        ld l,b
        xor a
        call divide_step
        pop hl
        ld (hl),0
        or a
        ret nz
        ld (hl),e
        ret
        endp

; Write most: a value that the set cannot exceed, or the largest long.
; It is the product of the tiles, but that a 1 does more by being added.
; Destroys: AF, BC, DE, HL
find_most: proc
        local add_one, store
        ld hl,(rest)
        ld a,l
        call take_last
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

        if OPT_REACH
; Write paired_most: the most that four tiles make as two pairs, where the last
; step does not continue a run. With a >= b >= c >= d, it is ab + cd or (a+d)(b+c).
; Destroys: AF, BC, DE, HL
find_paired_most: proc
        local store
        ld a,(rest)
        call take_last
        ld c,b
        call take_last
        ld e,a                          ; a and b
        ld a,b
        or c
        push af                         ; c and d
        ld a,e
        push af
        dec a
        and e
        or b
        ld l,a                          ; b and c
        ld a,(rest)
        xor l
        ld h,DETAILS
        inc l
        ld e,(hl)
        ld l,a
        inc l
        ld b,(hl)
        ld d,0
        ld c,d
        call multiply_long_byte
        pop af
        ex (sp),hl
        ld b,h
        call load_most
        push de
        ld a,b
        call load_most
        pop hl
        add hl,de
        pop de
        sbc hl,de
        jr c,store
        add hl,de
        ex de,hl
store:  ld hl,(rest)
        inc h
        inc l
        ld (hl),e
        inc l
        ld (hl),d
        ret
        endp
        endif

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
