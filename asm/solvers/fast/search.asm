; The top of the search. Answers of one tile are sought first, then of two, and so on,
; and only a nearer value replaces the best. So the answer has the fewest steps.

FIRST_GAP       equ 1024                ; more than any tile's gap

search: proc
        local next_size
        call sort_tiles
        call find_mosts
        ld de,FIRST_GAP
        call set_gap
        xor a
        ld (operation),a                ; NO_OPERATION
        ld (spare),a
        ld hl,look_up_pair
        ld (asker),hl
        ld de,tile_sets
        ld hl,prepare_tile
        call for_each_set
        ld de,pair_sets
        ld hl,prepare_pair
        call for_each_set
        ld a,(block_count)
        cp 3
        ret c
        call clear_tables
        ld hl,look_up_triple
        ld (asker),hl
        ld de,triple_sets
        ld hl,prepare_triple
        call for_each_set
        ld de,four_sets
        ld hl,prepare_four
        call for_each_set
        ld a,(block_count)
        sub 3
        ret z
next_size:
        dec a
        push af
        call ask_all_tiles
        pop af
        jr nz,next_size
        ret
        endp

; Call a routine with A = rest = each of the game's sets of one size.
; In:       DE = the sets, HL = the routine
; Destroys: every register
for_each_set: proc
        local call_routine
        ld a,(de)
        dec a
        ld bc,(every_tile)
        cp c
        ret nc                          ; the zero at the end, or a tile that the game lacks
        inc a
        ld (rest),a
        push de
        push hl
        call call_routine
        pop hl
        pop de
        inc de
        jr for_each_set
call_routine:
        jp (hl)
        endp

; Ask for a value that leaves A tiles over. Each set that can be a node or a rest
; first learns how many of its tiles count, and which of them reach furthest.
; Destroys: every register
ask_all_tiles: proc
        local next_set, trim, trimmed, next_size
        ld (spare),a
        ld e,a
        ld hl,four_sets
        ld d,4
        cp 2
        jr c,next_set
        ld hl,five_sets                 ; no rest has only four
        inc d
next_set:
        ld a,(hl)
        inc hl
        or a
        jr z,next_size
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
next_size:
        inc d
        ld a,d
        cp MAX_TILES + 1
        jr nz,next_set
        ld hl,descend
        ld (asker),hl
        ld a,(every_tile)
        ld (rest),a
        endp                            ; on into ask_for_the_game

; Ask the rest for a value that is nearer than the best so far.
; Destroys: every register
ask_for_the_game:
        ld de,(game_low)
        xor a
        need_reach
        ld bc,(game_slack)
        jp ask

; In:       DE = the gap of the best answer, not zero
; Out:      DE = game_low and HL = game_slack: the window of the nearer values
; Destroys: F, BC
set_gap: proc
        local positive
        ld (gap),de
        ld b,d
        ld c,e
        ld hl,(block_target)
        push hl
        or a
        sbc hl,bc
        jr nc,positive
        ld hl,0
positive:
        inc hl
        ld (game_low),hl
        ex de,hl
        pop hl
        add hl,bc
        scf
        sbc hl,de
        ld (game_slack),hl
        ret
        endp
