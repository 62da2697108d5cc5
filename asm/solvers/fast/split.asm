; Split a set of four tiles or more into a part and the rest, in every way that is
; needed, and put each value of the part to each operation.

; Make the rest the node, until all its splits are tried.
; In:       C:DE = low, asked_slack = its slack
descend:
saved   defl node_end
        rept NODE_SIZE / 2
saved   defl saved - 2
        ld hl,(saved)
        push hl
        endm
        ld (parent),sp
        ld (node_low),de
        ld b,0
        ld (low_top),bc                 ; and operand_top
        ld hl,(asked_slack)
        ld (slack),hl
        if OPT_RUNS
        call continue_run
        endif
        check_clock
        ld a,(rest)
        ld (node_set),a
        call split
        rept NODE_SIZE / 2
        pop hl
        ld (saved),hl
saved   defl saved + 2
        endm
        ret

        if OPT_RUNS
; Say which parts the new node may take, after its parent's operation and rank.
; A run of * and / is undone divisors first, and a reversed division ends it.
; Destroys: AF, BC, HL
continue_run: proc
        local done
        ld a,(rank)
        ld b,a
        ld a,(operation)
        ld hl,0                         ; L = term_from, H = factor_from
        ld c,b                          ; divisor_from
        cp '/'
        jr z,done
        ld c,BARRED
        ld h,b
        cp '*'
        jr z,done
        ld h,c
        cp '/' + REVERSED
        jr z,done
        ld c,l
        ld h,l
        or a
        jr z,done
        ld l,b
done:   ld (term_from),hl
        ld a,c
        ld (divisor_from),a
        ret
        endp
        endif

; Out:      A = the tiles of set A that do not follow a twin in it
; Destroys: F, BC
drop_twins macro
        if OPT_TWINS
        ld bc,(twins)
        ld b,a
        rlca
        and c
        cpl
        and b
        endif
        endm

; In:       A = set
split:  proc
        local next_tile, next_first, next_second, pairs, no_second
        drop_twins
next_tile:
        take_first
        push af
        ld a,b
        ld (rank),a
        call open_split
        ld l,b
        ld l,(hl)
        ld h,0
        call as_anything
        pop af
        jr nz,next_tile

        ld a,(node_set)
        ld l,a
        ld h,DETAILS
        ld c,(hl)
        ld b,a
        ld a,c
        cp 4
        jr nz,pairs
        if OPT_REACH
        ld de,(node_low)
        inc l
        ld a,(hl)
        sub e
        inc l
        ld a,(hl)
        sbc a,d
        ret c                           ; above paired_most
        ld a,(low_top)
        or a
        ret nz
        endif
        ld a,b                          ; of two halves, the part is the one with the first tile
        take_first
        jr split_pairs_with

pairs:  push af
        ld a,b
        drop_twins
next_first:
        take_first
        push af
        call split_pairs_with
        pop af
        jr nz,next_first
        pop af
        cp MAX_TILES
        ret nz
        jp split_halves
        endp

; Take off each pair that starts with one tile.
; In:       B = its bit
split_pairs_with: proc
        local next
        ld e,b
        ld a,b
        rrca
        rrca
        add a,PAIR_RANK
        ld (rank),a
        ld a,(node_set)
        xor e
        drop_twins
        ld b,a
        xor a
        sub e
        and b
        ret z
next:   take_first
        push af
        push de
        ld a,b
        or e
        ld b,a
        call open_split
        call try_pair
        pop de
        pop af
        jr nz,next
        ret
        endp

; In:       B = the pair
try_pair: proc
        local no_quotient
        ld l,b
        ld h,DETAILS
        inc l
        ld a,(hl)
        inc l
        ld b,(hl)
        inc l
        ld c,(hl)
        push hl
        push bc
        call sum_as_factor
        pop af
        push af
        or a
        call nz,sum_as_factor           ; the difference
        pop bc
        pop hl
        dec h
        ld a,(hl)
        or a
        ret nz                          ; with a 1, the product and the quotient are no gain
        push bc
        dec l
        dec l
        ld a,(hl)
        dec l
        ld l,(hl)
        ld h,a
        call product_as_term
        pop hl
        ld h,0
        ld a,l
        or a
        ret z
        jp product_as_term              ; the quotient
        endp

; Take off each triple that holds the first tile, with all its values, downward.
split_halves: proc
        local next, skip
        ld a,TRIPLE_RANK
        ld (rank),a
        ld hl,triple_sets
next:   ld a,(hl)
        or a
        ret z
        inc hl
        and FIRST_TILE
        jr z,next
        push hl
        dec hl
        ld b,(hl)
        if OPT_TWINS
        push bc
        ld a,b
        xor 256 - FIRST_TILE
        call find_stray_twins
        pop bc
        jr nz,skip
        endif
        call try_triple
        check_clock
skip:   pop hl
        jr next
        endp

; In:       B = the triple
try_triple: proc
        local listed, next_large, small, next_small, skip
        call open_split
        ld a,b
        if OPT_TWINS
        call find_equal_set
        endif
        call load_most
        inc h
        inc l
        push hl
        ld a,c
        or a
        jr z,listed
        ld (operand_top),a
        ld (operand),de
        call as_term
        call as_dividend
        xor a
        ld (operand_top),a
listed: pop hl
        ld c,(hl)
        dec h
        ld b,(hl)
        push bc
        inc h
        dec l
        ld a,(hl)
        dec l
        ld l,(hl)
        ld h,a
next_large:
        ld e,(hl)
        inc hl
        ld a,(hl)
        inc hl
        or a
        jr z,small
        push hl
        ld h,a
        ld l,e
        call as_anything
        pop hl
        jr next_large
small:  pop hl
        ld c,l
        ld l,255
next_small:
        ld a,(hl)
        and c
        jr z,skip
        push bc
        push hl
        ld h,0
        call as_anything
        pop hl
        pop bc
skip:   dec l
        jr nz,next_small
        ret
        endp

        if OPT_TWINS
; In:       A = a set
; Out:      A = the set of equal tiles that has no stray twins
; Destroys: F, BC
find_equal_set:
        call find_stray_twins
        ld c,a
        rrca
        or c
        xor b
        cp b
        ret z
        jr find_equal_set
        endif

; Set rest and short.
; In:       B = the part
; Out:      H = BOUNDS
; Destroys: AF, DE, L
open_split:
        ld a,(node_set)
        xor b
        ld (rest),a
        ld h,BOUNDS
        if OPT_REACH
        ld l,a
        ld de,(node_low)
        ld a,e
        sub (hl)
        inc l
        ld a,d
        sbc a,(hl)
        inc l
        ld a,(low_top)
        sbc a,(hl)
        ccf
        sbc a,a
        ld (short),a
        endif
        ret
