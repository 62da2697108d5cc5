; List what four tiles make as two pairs, from 256 up. A window that misses this
; list need not be tried on the three splits into pairs. It may hold too much.

; In:       node_set = four tiles
; Out:      carry if two pairs cannot hit the node's window
; Destroys: AF, BC, DE, HL
check_paired: proc
        local listed
        ld a,(low_top)
        add a,255
        ret c
        ld a,(node_low + 1)
        or a
        ret z
        ld hl,(node_set - 1)
        ld l,h
        ld h,DETAILS
        inc l
        ld a,(hl)
        dec l
        or a
        jr nz,listed
        ex de,hl
        ld hl,(list_start)
        ld bc,lists + PAIRED_LIST
        sbc hl,bc
        ccf
        ret nc                          ; no room: do without
        push de
        call list_paired
        pop hl
        call close_list
        dec l
listed: ld de,(node_low)
        ld bc,(slack)
        skip_to_window
        jp step_to_window
        endp

; A product of sums needs no multiplication: (a + b)(c + d) = (ac + bd) + (ad + bc),
; and so on, from the sums and differences of the other two splits' products.
list_paired: proc
        local next_split, next_cross
        call open_list
        ld ix,crossed
        ld a,(node_set)
        take_first
        ld e,b
next_split:
        take_first
        push af
        push de
        ld a,b
        or e
        ld b,a
        ld a,(node_set)
        xor b
        ld c,a
        call join_pair
        push de
        ld a,b
        ld b,c
        ld c,a
        call join_pair
        pop hl
        call sum_and_difference
        ld (ix + 0),l
        ld (ix + 1),h
        ld (ix + 2),e
        ld (ix + 3),d
        ld bc,4
        add ix,bc
        call store_two
        pop de
        pop af
        jr nz,next_split
        ld hl,crossed
        ld de,crossed + 12              ; the first split again, so that each has a next
        ldir
        ld b,6
        ld hl,crossed
next_cross:
        ld e,(hl)
        inc hl
        ld d,(hl)
        inc hl
        push hl
        inc hl
        inc hl
        ld a,(hl)
        inc hl
        ld h,(hl)
        ld l,a
        call store_both_ways
        pop hl
        djnz next_cross
        ret
        endp

; Store one pair's product with the other's quotient added and taken away, and
; divided by its sum and its difference.
; In:       B and C = the pairs
; Out:      DE = the product of B
; Destroys: AF, HL
join_pair: proc
        local divide_by
        ld a,b
        call load_product
        ld a,d
        or a
        jr nz,$ + 5
        bit 7,e
        ret z                           ; a quotient is below 128 too
        push de
        ld h,DETAILS
        ld l,c
        call divide_by
        inc l
        call divide_by
        inc l
        ld a,(hl)
        or a
        ld l,a
        ld h,0
        call nz,store_both_ways
        pop de
        ret
divide_by:
        ld a,d
        cp (hl)
        ret c                           ; the quotient is below 256
        ld a,(hl)
        cp 2
        ret c
        push bc
        push de
        push hl
        ld l,a
        ld c,0
        call divide_long_byte
        ex de,hl
        or a
        call z,store_large
        pop hl
        pop de
        pop bc
        ret
        endp

; Store the sum and the difference of HL and DE, if they are large.
; Destroys: AF, DE, HL
store_both_ways:
        call sum_and_difference
store_two:
        ld a,h
        or a
        ret z
        push de
        call store_large
        pop hl
        ld a,h
        or a
        ret z
        jp store_large
