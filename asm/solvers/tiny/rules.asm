; The prune rules that look at a part. None of them loses an answer: see asm/solvers/tiny.md.
; `twins` and `halves` choose tiles, in parts.asm, and `reach` is in window.asm.

; Take some ways out of the set in B.
; Destroys: AF
forbid  macro ways
        ld a,b
        and 255 - (ways)
        ld b,a
        endm

; Decide which ways of joining the part to the rest are worth undoing.
; In:       the node, IX = the part's last slot, C:DE = its value, B = the ways that are possible
; Out:      B = those that are allowed
; Destroys: AF, HL
rules:
        if OPT_ONES                     ; a part of 1 neither multiplies nor divides
        ld a,e
        dec a
        or d
        or c                            ; zero only for 1
        jr nz,ones_done
        forbid FACTORS
ones_done:
        endif

        if OPT_KINDS                    ; a sum is not a term, and a product is not a factor
        ld a,(ix + JOIN - 1)            ; the part's last operator
        or a
        jp m,kinds_done                 ; ENDS_PART: it is a single tile, and has none
        ld a,FACTORS                    ; what a sum may be
        jp pe,kinds_keep                ; "+" and "-" have even parity
        ld a,TERMS | DIVIDING_INTO      ; what a product may be
kinds_keep:
        and b                           ; of the ways that are left
        ld b,a
kinds_done:
        endif

        if OPT_RUNS                     ; a run of like steps is undone in one order
        ld hl,last_role                 ; HL stays there
        bit 7,(ix + JOIN - 1)
        jr z,runs_ordered               ; a part of several tiles may follow any other
        ld a,(ix + JOIN - 2)            ; the join before the last part's last tile
        rla                             ; carry if the last part was a single tile too
        sbc a,a
        and (ix + CHOSEN - 1)           ; that tile, or else 0
        cp (ix + CHOSEN)                ; carry if this tile is larger
        sbc a,a                         ; 255 if this tile belongs before that part,
        and (hl)                        ; and so may not have the same role
        cpl
        and b                           ; take that role away
        ld b,a
runs_ordered:
        ld a,(hl)                       ; what led here
        and MULTIPLYING | DIVIDING_INTO
        jr z,runs_done
        forbid DIVIDING | DIVIDING_INTO ; a run's divisions are undone first
runs_done:
        endif

; A new rule goes here. C:DE is the part's value, and state.asm names the rest of the node.
; It may use AF and HL. `forbid` takes some ways away, and `ret` drops the part altogether.
