; The top of the search. Answers of one tile are sought first, then of two, and so on,
; and only a nearer value replaces the best. So the answer has the fewest steps.
; Every routine here destroys every register.

FIRST_GAP       equ 1024                ; more than any tile's gap

; Open each rest in turn, and call a routine with A = the tiles outside it. The rest is
; the tiles whose values are looked up; `asker` does that.
; In:       DE = the rests
each_rest macro open, asker, routine
        ld hl,open
        ld bc,asker                     ; where windows are looked up
        ld ix,routine
        call for_each_rest
        endm

search: call sort_tiles                 ; largest first
        ld hl,links
        ld de,links + 1
        ld bc,3 * LINK_SIZE - 1
        ld (hl),b                       ; NO_OPERATION: the first answers have no links
        ldir                            ; all three links
        ld a,b
        ld (game_node + NODE_TOP),a     ; the game's window is always below 2,024
        ld a,FIRST_TILE
        ld (four_link + LINK_PART),a    ; always some one tile, which takes no steps
        ld de,FIRST_GAP                 ; any tile is nearer than that
        call set_gap                    ; the first window
        each_set tile_sets, check_tile
        each_set pair_sets, check_pair
        call clear_lists                ; make ready for the triples
        each_set triple_sets, list_triple
        ld a,(block_count)
        cp 4
        ret c                           ; the game has no more tiles

; Four tiles: one against any triple of the others, or else two pairs.
round_of_four:
        call rests_of_size               ; each rest lacks one tile
        each_rest open_triples, look_up_triples, take_off
        ld de,four_sets                 ; each four tiles, as two pairs
        each_rest open_pairs, look_up_paired, ask_for_the_game
        ld a,(block_count)
        cp 5
        ret c                           ; the game has no more tiles

; Five tiles: two against any triple of the others, or else one against two pairs.
round_of_five:
        if OPT_REACH
        each_set four_sets, find_bound
        ld a,(block_count)
        endif
        dec a
        call rests_of_size               ; each rest lacks two tiles
        each_rest open_triples, look_up_triples, take_off
        ld de,four_sets                 ; each four tiles, as two pairs
        each_rest open_pairs, look_up_paired, take_off_each
        ld a,(block_count)
        cp 6
        ret c                           ; the game has no more tiles

; Six tiles: two against the other four, or else three against three.
round_of_six:
        if OPT_REACH
        each_set five_sets, find_bound
        endif
        ld de,four_sets                 ; fours first, which is quicker on average
        each_rest open_four, split_four, take_off
        ld de,triple_sets               ; each triple against the other three
        ld hl,open_triple
        ld bc,look_up
        ld ix,take_off                  ; on into for_each_rest

; In:       DE = the rests, HL = the routine that opens one, BC = the asker, IX = the user
for_each_rest:
        ld (ask_rest + 1),bc            ; the operands of their jumps
        ld (rest_user + 1),ix           ; the user's
        jp for_each_set

; In:       A = one more than a size, 4 to 6
; Out:      DE = the sets of that size
rests_of_size:
        ld de,triple_sets
        cp 5
        ret c                           ; one more than three
        ld de,four_sets
        ret z                           ; one more than four
        ld de,five_sets
        ret

; Make a set the rest, or return if its representative has its turn instead.
; In:       A = the set
; Out:      A = the set
begin_rest macro
        call missing_twins
        ret nz                          ; it is not the representative
        ld a,b                          ; the set
        ld (rest),a
        endm

; Open a rest of three tiles, for look_up.
; In:       A = the rest
open_triple:
        begin_rest
        ld l,a
        load_slot
        ld (slot),de                    ; for look_up
        jr use_rest

; Open a rest of three to five tiles, for look_up_triples.
; In:       A = the rest
open_triples:
        begin_rest
        call gather_triples             ; the lists that its windows are looked up in
        if OPT_REACH
        ld a,(rest)
        take_first                      ; its three largest tiles reach furthest
        take_first
        take_first
        ld hl,rest
        xor (hl)                        ; the rest without the smaller ones
        endif
        jr use_rest

; Open a rest of four tiles, for split_four.
; In:       A = the rest
open_four:
        begin_rest
        call gather_triples             ; each triple, with the fourth tile
        call clear_paired               ; the two pairs are not listed yet
        if OPT_REACH
        call outline_quotients
        endif
        ld a,(rest)                     ; all four tiles are the core
        jr use_rest

; Open a rest of four tiles, for look_up_paired.
; In:       A = the rest
open_pairs:
        begin_rest
        call clear_paired               ; the two pairs are not listed yet
        if OPT_REACH
        ld hl,(paired_ceiling)          ; which is tighter than the bound
        xor a                           ; its top byte
        jr use_ceiling
        endif                           ; or else on into use_rest

; In:       A = the core: the tiles of the rest whose bound is its ceiling
use_rest:
        if OPT_REACH
        ld (core),a                     ; take_off adds the second part to it
        call load_bound                 ; C:DE = its bound
        ex de,hl
        ld a,c
use_ceiling:                            ; A:HL = the rest's ceiling
        ld (rest_ceiling),hl
        ld (rest_ceiling + 2),a
        ld a,255
        ld (divisor_limit + 1),a        ; any divisor may serve
        endif
        check_clock
        ld a,(rest)
        ld hl,every_tile
        xor (hl)                        ; the tiles outside it
rest_user:
        jp 0                            ; set by for_each_rest

; Look a window up in the rest. The bench counts each pass of attempt_rest as an operation.
; In:       A:DE = low, BC = slack
ask_rest:
attempt_rest:
        jp 0                            ; set by for_each_rest

; Look the game's own window up in the rest.
ask_for_the_game:
        set_operation game_link, NO_OPERATION
        load_window game_node
        jr ask_rest

; Copy one byte of a triple's marks from HL to DE, and add it to a register of the other bank.
; Out:      DE = the next byte
; Destroys: AF
copy_marks macro gathered
        ld a,(hl)
        ld (de),a
        inc e
        exx
        or gathered                     ; the bits of the triples before
        ld gathered,a
        exx
        endm

; Fill rest_triples with an entry for each listed triple in the rest, and set rest_marks.
gather_triples: proc
        local next, gathered
        exx
        ld de,0                         ; DE' = the marks of the triples so far
        exx
        ld a,(rest)
        cpl
        ld c,a                          ; the tiles that are not on offer
        ld de,first_marks               ; DE = the next entry's ENTRY_MARKS
        ld hl,listed_triples - 1
next:   inc l                           ; the next listed triple
        ld a,(hl)
        and c
        jp nz,next                      ; the triple has one of those
        or (hl)                         ; A = the triple
        jr z,gathered                   ; the zero at the end
        ld b,l                          ; B = the place in the list
        ld l,a
        point_at TRIPLE_MARKS
        copy_marks e
        inc l                           ; and for the second page
        copy_marks d
        seek TRIPLE_MARKS + 1, SLOT_HIGH
        ld a,(hl)
        ld (de),a                       ; ENTRY_SLOT_HIGH
        inc e
        seek SLOT_HIGH, SLOT_LOW
        ld a,(hl)
        ld (de),a                       ; ENTRY_SLOT_LOW
        inc e
        ld a,l
        or c                            ; the triple and the tiles outside the rest
        cpl
        ld l,a                          ; the rest without the triple
        seek SLOT_LOW, TILE_VALUE
        ld a,(hl)
        ld (de),a                       ; ENTRY_TILE, which means nothing unless that is one tile
        step_by e, ENTRY_SIZE + ENTRY_MARKS - ENTRY_TILE
        ld h,d                          ; listed_triples is in the entries' page
        ld l,b
        jp next
gathered:
        ex de,hl
        ld (hl),255                     ; any marks lead look_up_triples to the end,
        inc l
        ld (hl),255
        inc l
        ld (hl),a                       ; which is a zero
        exx
        ld (rest_marks),de
        exx
        ret
        endp
