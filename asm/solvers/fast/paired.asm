; List what four tiles make as two pairs, from 256 up and in no order. A window that
; misses this list need not be tried on their three splits. It may hold too much.

; In:       node_set = four tiles
; Out:      carry if two pairs cannot hit the node's window
; Destroys: AF, BC, DE, HL
check_paired: proc
        local listed, next, missed
        ld a,(low_top)
        add a,255
        ret c
        ld de,(node_low)
        ld a,d
        or a
        ret z
        ld a,(node_set)
        ld l,a
        ld h,DETAILS
        ld a,(hl)
        cp d
        ret c                           ; above the highest high byte
        inc l
        inc l
        ld a,(hl)
        or a
        jr nz,listed
        push hl
        ld hl,(list_start)
        ld bc,lists + PAIRED_LIST
        sbc hl,bc
        ccf
        call c,list_paired
        pop hl
        ret nc                          ; no room: do without
        ld de,(list_start)
        ld (hl),d
        dec l
        ld (hl),e
        dec l
        ld (hl),b
        inc l
        inc l
        ld de,(node_low)
listed: ld b,(hl)
        dec l
        ld c,(hl)
        dec l
        ld a,(hl)
        cp d
        ret c
        push bc
        ld bc,(slack)
        find_high
        pop hl
        dec hl
next:   inc hl
        inc hl
        ld a,(hl)
        cp d
        jr c,missed
        ld a,b
        cp (hl)
        jr c,next
        test_above_high
        jr c,next
        test_below_low
        ret nc
        jr next
missed: or a                            ; a zero ends the list
        jr nz,next
        scf
        ret
        endp

; Note the sum and the difference of two words of crossed.
cross macro first, second
        ld hl,(crossed + first)
        ld de,(crossed + second)
        call note_both_ways
        endm

; A product of sums needs no multiplication: (a + b)(c + d) = (ac + bd) + (ad + bc),
; and so on, from the sums and differences of the other two splits' products.
; Out:      the list at list_start, ending in a zero high byte; B = its highest; carry
; Destroys: AF, C, DE, HL, B', HL'
list_paired: proc
        local next_split
        check_clock
        exx
        ld hl,(list_start)
        ld b,0
        dec hl
        ld (hl),b
        dec hl
        exx
        ld hl,crossed
        push hl
        ld a,(node_set)
        take_first
        ld e,b
next_split:
        take_first
        pop hl
        push af
        push de
        push hl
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
        call note_both_ways
        ld b,h
        ld c,l
        pop hl
        ld (hl),c
        inc hl
        ld (hl),b
        inc hl
        ld (hl),e
        inc hl
        ld (hl),d
        inc hl
        pop de
        pop af
        push hl
        jr nz,next_split
        pop hl
        cross 0, 4
        cross 0, 8
        cross 4, 8
        cross 2, 6
        cross 2, 10
        cross 6, 10
        exx
        ld (list_start),hl
        ld a,b
        exx
        ld b,a
        scf
        ret
        endp

; Note one pair's product with the other's quotient added and taken away, and
; divided by its sum and its difference.
; In:       B and C = the pairs
; Out:      DE = the product of B
; Destroys: AF, HL
join_pair: proc
        local divide_by
        ld a,b
        load_product
        ld a,e
        and 128
        or d
        ret z                           ; a quotient is below 128 too
        push de
        ld l,c
        call divide_by
        inc l
        inc l
        call divide_by
        inc l
        ld a,(hl)
        or a
        ld l,a
        ld h,0
        call nz,note_both_ways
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
        or a
        call z,note_de
        pop hl
        pop de
        pop bc
        ret
        endp

; Add one register pair to the list below HL', and keep the highest high byte in B'.
note macro upper, lower
        ld a,upper
        exx
        dec hl
        ld (hl),a
        cp b
        jr c,$ + 3
        ld b,a
        dec hl
        exx
        ld a,lower
        exx
        ld (hl),a
        exx
        endm

; Out:      HL = HL + DE and DE = their difference; those from 256 up are noted
; Destroys: AF
note_both_ways:
        call sum_and_difference
        ld a,h
        or a
        ret z
        note h, l
        ld a,d
        or a
        ret z
note_de:
        note d, e
        ret
