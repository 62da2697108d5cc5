; The top of the search: every set in turn, smallest first, is asked for a value
; nearer than the best so far. So no answer is replaced by an equal, longer one.

FIRST_GAP       equ 1024                ; more than any tile's gap

search: proc
        local next_size, next_set, prepared
        call sort_tiles
        call clear_tables
        ld hl,FIRST_GAP
        ld (gap),hl
        ld ix,node
        call set_window
        xor a
        ld (operation),a                ; NO_OPERATION
        ld (spare),a
        ld hl,sets_by_size
next_size:
        inc a
        ld (size),a
        push hl
        call choose_asker
        pop hl
next_set:
        ld bc,(absent)
        ld a,(hl)
        inc hl
        ld b,a
        and c
        jr nz,next_set
        or b
        jr z,prepared
        push hl
        ld (rest),a
        call prepare_set
        ld a,(size)
        cp 4
        call c,ask_small_set
        pop hl
        jr next_set
prepared:
        push hl
        ld a,(size)
        cp 4
        call nc,ask_all_tiles
        pop hl
        ld a,(size)
        ld de,(block_count)
        cp e
        jr nz,next_size
        ret
        endp

; Sets of up to three tiles are asked one by one, each as soon as it is listed.
ask_small_set:
        if OPT_TWINS
        ld a,(rest)
        call find_stray_twins
        ret nz
        endif
ask_for_the_game:
        ld de,(node_low)
        ld bc,(slack)
        xor a
        call ask
        check_clock
        ret

; Ask for a value made of any A tiles. Each set that can be a node or a rest first
; learns how many of its tiles count, and which of them reach furthest.
ask_all_tiles: proc
        local next_set, trim, trimmed, aliased
        ld b,a
        ld a,(block_count)
        sub b
        ld (spare),a
        ld e,a
        ld hl,four_sets
        ld d,4
next_set:
        ld a,(hl)
        inc hl
        or a
        jr z,aliased
        push hl
        ld c,a
        or 3
        ld l,a
        ld h,DETAILS
        ld a,d
        sub e
        ld (hl),a
        dec h
        ld a,c
        ld c,e
        inc c
        jr trimmed
trim:   call take_last
trimmed:
        dec c
        jr nz,trim
        ld (hl),a
        pop hl
        jr next_set
aliased:
        inc d
        ld a,d
        cp MAX_TILES + 1
        jr nz,next_set
        ld a,(absent)
        xor EVERY_TILE
        ld (rest),a
        jr ask_for_the_game
        endp

; Give a node the window of the values that are nearer than gap.
; In:       IX = the node
; Destroys: AF, BC, DE, HL
set_window: proc
        local positive
        ld bc,(gap)
        dec bc
        ld hl,(block_target)
        push hl
        scf
        sbc hl,bc
        jr nc,positive
        ld hl,0
positive:
        inc hl
        ld (ix + node_low - node),l
        ld (ix + node_low + 1 - node),h
        ex de,hl
        pop hl
        add hl,bc
        sbc hl,de
        ld (ix + slack - node),l
        ld (ix + slack + 1 - node),h
        ret
        endp

; Put the tiles into their records, largest first, and note twins and absent.
; Destroys: AF, BC, DE, HL
sort_tiles: proc
        local next_tile, next_rival, ahead, behind, no_twin
        xor a
        ld (twins),a
        ld a,(block_count)
        ld b,a
        ld a,EVERY_TILE
        ld (absent),a
        ld de,block_tiles
next_tile:
        push bc
        ld bc,(block_count - 1)
        ld c,FIRST_TILE                 ; moves up for each tile that goes before this one
        ld hl,block_tiles
next_rival:
        ld a,(de)
        cp (hl)
        jr c,ahead
        jr nz,behind
        ld a,l
        sub e
        jp p,behind                     ; equal tiles keep their order
ahead:  sla c
behind: inc hl
        djnz next_rival
        ld h,BOUNDS
        ld l,c
        ld a,(de)
        ld (hl),a
        ld hl,absent
        sla (hl)
        inc de
        pop bc
        djnz next_tile
        ret
        endp

        if OPT_TWINS
; A set that stands for its equals holds the last of any equal tiles.
; In:       A = a set
; Out:      NZ if it holds a tile without the twin that follows
; Destroys: A, BC
find_stray_twins:
        ld bc,(twins)
        ld b,a
        rlca
        and c
        or b
        xor b
        ret
        endif

; The sets of each size, then a zero.
sets_of_size macro wanted_size
bits    defl 1
        rept 63
        if (bits & 1) + (bits >> 1 & 1) + (bits >> 2 & 1) + (bits >> 3 & 1) + (bits >> 4 & 1) + (bits >> 5) = wanted_size
        db bits * FIRST_TILE
        endif
bits    defl bits + 1
        endm
        db 0
        endm

sets_by_size:
        sets_of_size 1
        sets_of_size 2
triple_sets:
        sets_of_size 3
four_sets:
        sets_of_size 4
        sets_of_size 5
        sets_of_size 6
