; While some tiles are to be left over, a node or a rest stands for all its subsets
; of the right size. One window then serves them all, and is worked out once.

WIDEST_FILTERED equ 32                  ; a power of two

; The asker for any three tiles of the rest. A filter turns most windows away, unless
; they are wide or cross 256.
look_up_triples: proc
        local unfiltered, needing, small, next_triple
        ld (asked_top),a
        or d
        ld h,a
        ld a,c
        and 256 - WIDEST_FILTERED
        or b
        jr nz,unfiltered
        or h
        jr z,small
        call filter_large
        ret z
        jr needing
small:  ld a,e
        add a,c
        jr c,unfiltered
        call filter_small
        ret z
unfiltered:
        ld l,0
needing:                                ; L = tiles that the triple must hold
        ld (asked_low),de
        ld (asked_slack),bc
        ld e,l
        check_clock
        ld hl,(node_set)
        push hl
        ld a,(rest)
        push af
        ld c,a
        xor l
        ld d,a                          ; the part
        ld a,c
        cpl
        or e
        ld c,a
        ld b,TRIPLES
        ld hl,triple_sets
next_triple:
        ld a,(hl)
        xor e
        and c
        call z,look_up_subset
        inc hl
        djnz next_triple
        pop af
        ld (rest),a
        pop hl
        ld (node_set),hl
        ret
        endp

; Ask one triple, as if it and the part were the whole node.
; In:       HL = the triple's place, D = the part
; Destroys: AF, IX
look_up_subset: proc
        local done
        push bc
        if OPT_TWINS
        ld a,(hl)
        call find_stray_twins
        jr nz,done
        endif
        push de
        push hl
        ld a,(hl)
        ld (rest),a
        or d
        ld (node_set),a
        ld de,(asked_low)
        ld bc,(asked_slack)
        ld a,(asked_top)
        call look_up_triple
        pop hl
        pop de
done:   pop bc
        ret
        endp

; COMMON_TILES has, for each low byte, the tiles that are in every triple with a
; large value that ends so. If the rest lacks one of them, no triple of its has.
; In:       E = low's low byte, C = slack, B = 0
; Out:      Z if no triple can hit the window; otherwise L = tiles that one must hold
; Destroys: AF, H
filter_large: proc
        local next_value, possible, done
        push de
        ld a,(rest)
        cpl
        ld d,a
        ld l,e
        ld h,COMMON_TILES
        ld e,NO_TRIPLE
        ld b,c
        inc b
next_value:
        ld a,(hl)
        and d
        jr z,possible
        inc l
        djnz next_value
        jr done
possible:
        ld a,(hl)
        and e
        ld e,a
        inc l
        djnz next_value
done:   ld l,e
        inc e
        pop de
        ret
        endp

; In:       E = low, C = slack, B = 0, for a window that ends below 256
; Out:      Z if no triple of the rest has a value in it
; Destroys: AF, HL
filter_small: proc
        local next_value, done
        push bc
        push de
        ld b,c
        inc b
        ld a,(rest)
        rrca
        rrca
        ld d,a
        add a,a
        add a,d
        add a,low (triples_in - 3 * FIRST_FOUR)
        ld l,a
        adc a,high (triples_in - 3 * FIRST_FOUR)
        sub l
        ld h,a
        ld a,e
        ld c,(hl)
        inc hl
        ld d,(hl)
        inc hl
        ld e,(hl)
        ld l,a
next_value:
        ld h,SMALL_VALUES
        ld a,(hl)
        and c
        jr nz,done
        inc h
        ld a,(hl)
        and d
        jr nz,done
        inc h
        ld a,(hl)
        and e
        jr nz,done
        inc hl                          ; keeps Z
        djnz next_value
done:   pop de
        pop bc
        ret
        endp

; For each set from the first of four tiles, its triples' bits in the three pages.
; Triples take their bits in the order of triple_sets.
FIRST_FOUR      equ 15

; One page's bits, less those of the triples that hold a tile which the set lacks.
bits_on_offer macro with_0, with_1, with_2, with_3, with_4, with_5
barred  defl ((lacks & 1) * with_0) | ((lacks >> 1 & 1) * with_1) | ((lacks >> 2 & 1) * with_2)
barred  defl barred | ((lacks >> 3 & 1) * with_3) | ((lacks >> 4 & 1) * with_4) | ((lacks >> 5) * with_5)
        db 255 - barred
        endm

triples_in:
lacks   defl 63 - FIRST_FOUR
        rept 63 - FIRST_FOUR
        bits_on_offer %10110111, %01011011, %01101101, %10001110, %11110000, %00000000
        bits_on_offer %00101100, %01010101, %10011010, %11100011, %00000011, %11111100
        bits_on_offer %00000001, %00000010, %00000100, %00001000, %00001111, %00001111
lacks   defl lacks - 1
        endm

; Split each four tiles of the node into two pairs.
; Destroys: every register
split_fours: proc
        local next, skip
        ld a,(spare)
        or a
        jr z,split_four
        ld a,(node_set)
        cpl
        ld c,a
        ld b,FOURS
        ld de,four_sets
next:   ld a,(de)
        and c
        jr nz,skip
        if OPT_PAIRED
        ld a,(de)
        ld l,a
        ld h,DETAILS
        ld a,(hl)
        ld hl,node_low + 1
        cp (hl)
        jr c,skip                       ; check_paired's first test, for less
        endif
        push bc
        push de
        ld a,(de)
        ld (node_set),a
        if OPT_TWINS
        call find_stray_twins
        call z,split_four
        else
        call split_four
        endif
        pop de
        pop bc
skip:   inc de
        djnz next
        ret
        endp

split_four:
        if OPT_PAIRED
        call check_paired
        ret c
        endif
        ld hl,look_up_pair
        ld (asker),hl
        ld a,(node_set)
        take_first                      ; of two halves, the part has the first tile
        jp split_pairs_with
