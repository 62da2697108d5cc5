; Split six tiles into two triples. Every routine here destroys every register.

; Take off each triple that holds the first tile.
split_halves: proc
        local next, skip
        ld a,3
        call choose_asker
        ld a,TRIPLE_RANK
        ld (rank),a
        ld hl,triple_sets
next:   ld a,(hl)
        or a
        ret z
        inc hl
        ld b,a
        and FIRST_TILE
        jr z,next
        push hl
        call open_wider_split
        if OPT_TWINS
        ld e,b
        ld a,(rest)
        call find_stray_twins
        jr nz,skip
        ld a,e
        call find_equal_set
        else
        ld a,b
        endif
        call try_triple
skip:   pop hl
        jr next
        endp

        if OPT_TWINS
; In:       A = a set
; Out:      A = the set of equal tiles that has no stray twins, and so has a table
; Destroys: F, BC
find_equal_set:
        call find_stray_twins
        ld c,a
        rrca
        or c
        xor b                           ; each stray has moved to the twin that follows it
        cp b
        ret z
        jr find_equal_set
        endif

; Put all the values of a triple to every operation, from the smallest up.
; In:       A = the triple
try_triple: proc
        local next_small, skip, next_large, wide, as_anything
        push af
        or 3
        ld l,a
        ld h,DETAILS
        ld d,(hl)
        dec l
        ld c,(hl)
        dec l
        ld a,(hl)
        dec l
        ld l,(hl)
        ld h,a
        push hl
        ld e,1
next_small:
        ld a,(de)
        and c
        jr z,skip
        push bc
        push de
        ld l,e
        ld h,0
        call as_anything
        pop de
        pop bc
skip:   inc e
        jr nz,next_small
next_large:
        pop hl
        inc hl
        ld e,(hl)
        inc hl
        ld a,(hl)
        ld d,a
        and e
        inc a
        jr z,wide                       ; LIST_END
        push hl
        ex de,hl
        call as_anything
        jr next_large
wide:   pop af
        call load_most
        ld a,c
        or a
        ret z
        ld (operand_top),a
        ex de,hl
        call as_term
        xor a
        ld (operand_top),a
        ret
as_anything:
        push hl
        check_clock
        pop hl
        ld (operand),hl
        bit 7,h                         ; so large a value is a product, which divides tile by tile
        call z,as_factor
        jp operand_as_term
        endp
