; The prune rules. None of them loses an answer: docs/tiny.md has the reasons.

; Take some ways out of the set in B.
; Destroys: AF
forbid  macro ways
        ld a,b
        and 255 - (ways)
        ld b,a
        endm

; Decide which ways of joining the part to the rest are worth undoing.
; In:       the node, IX = the part's last slot, B = the ways that are possible
; Out:      B = those that are allowed
; Destroys: AF, C, DE, HL
rules:
        if OPT_ONES                     ; a part of 1 neither multiplies nor divides
        ld hl,(part)
        ld a,(part + 2)
        dec l
        or h
        or l
        jr nz,ones_done
        forbid FACTORS
ones_done:
        endif

        if OPT_HALVES                   ; of two halves, the part is the larger
        ld hl,(rest_size)               ; and part_size
        ld a,l
        cp h
        jr nz,halves_done
        forbid SUBTRACTING | DIVIDING
halves_done:
        endif

        if OPT_KINDS                    ; a sum is not a term, and a product is not a factor
        ld a,(ix + JOIN - 1)            ; the part's last operator
        or a
        jp m,kinds_done                 ; a single tile has none
        ld a,FACTORS
        jp pe,kinds_keep                ; "+" and "-" have even parity
        ld a,TERMS | DIVIDING_INTO
kinds_keep:
        and b
        ld b,a
kinds_done:
        endif

        if OPT_RUNS                     ; a run of like steps is undone in one order
        ld a,(ix + JOIN - 1)
        and ENDS_PART                   ; single tiles rank above pairs,
        ld c,(ix + CHOSEN)
        jr nz,runs_rank
        ld c,(ix + CHOSEN - 1)
runs_rank:
        or c                            ; and then a larger first tile ranks higher
        ld (rank),a
        ld hl,(last_rank)               ; and H = last_role
        scf
        sbc a,l
        sbc a,a                         ; 255 unless the part outranks the last,
        cpl
        and h                           ; and so may not have the same role
        cpl
        and b
        ld b,a
        ld a,h
        and MULTIPLYING | DIVIDING_INTO
        jr z,runs_done
        forbid DIVIDING | DIVIDING_INTO ; a run's divisions are undone first
runs_done:
        endif

; A new rule goes here. It may read part, part_size, rest_size, window_low and window_high
; (see state.asm), use AF, C, DE and HL, and `forbid` any of the ways.

        ret

        if OPT_REACH
; For rule `reach`, which set_low applies: the rest makes at most the product of its largest
; tiles, with each 1 taken as 2.
; In:       IX = the last filled slot, B = 1 if that completes the part; otherwise nothing is done
; Out:      rest_bound
; Destroys: AF
bound_rest: proc
        local each_tile
        ld a,b
        dec a
        ret nz
        push hl
        push de
        push bc
        push ix
        pop hl
        inc hl
        ld d,a
        ld c,a
        ld a,(rest_size)
        ld b,a
        dec b                           ; the multiplications
        ld a,(hl)
        cp 2
        adc a,d                         ; 1 becomes 2
        ld e,a                          ; C:DE is the product so far
each_tile:
        inc hl
        push hl
        push bc
        ld a,(hl)
        cp 2
        adc a,0
        ld b,a
        call multiply_byte
        ex de,hl
        pop bc
        pop hl
        ld c,a
        djnz each_tile
        ld (rest_bound),de
        ld (rest_bound + 2),a
        pop bc
        pop de
        pop hl
        ret
        endp
        endif
