; Sets as bit masks: taking them apart, and equal tiles.
;
; A twin is a tile that equals the one before it. Of all the sets that hold equal tiles,
; the representative is the one that misses no twin: it has the last of them.

; In:       A = a set, not empty
; Out:      B = its first tile, which is the largest; A = the others, and Z if there are none
; Destroys: C
take_first macro
        ld c,a
        neg                             ; in two's complement
        and c                           ; only the lowest bit survives negation
        ld b,a
        xor c                           ; the set without it
        endm

; In:       A = a set
; Out:      A = its tiles, with only the first of any that are equal
; Destroys: F, BC
distinct_tiles macro
        if OPT_TWINS
        ld bc,(twins)                   ; into C
        ld b,a
        rlca                            ; the tile after each of its own
        and c                           ; the twins that follow a tile of the set
        cpl                             ; the other tiles
        and b                           ; are left out
        endif
        endm

; In:       A = a set, not empty
; Out:      B = its last tile, which is the smallest; A = the others
; Destroys: F
take_last: proc
        local next
        ld b,1
next:   rrc b                           ; from bit 7 downward
        cp b                            ; carry while B is above the set
        jr c,next                       ; the set has no bit so high
        xor b                           ; take it out
        ret
        endp

; In:       A = a set
; Out:      B = the set; A = the twins that it misses, and Z if there are none
; Destroys: C
missing_twins:
        ld b,a
        if OPT_TWINS
        rlca                            ; the tile after each of its own,
        ld c,a
        ld a,(twins)                    ; the tiles that equal the one before
        and c                           ; if that is a twin,
        or b
        endif
        xor b                           ; and not in the set
        ret

; In:       A = a set
; Out:      A = B = its representative
; Destroys: F, C
representative:
        call missing_twins
        ld c,a
        rrca                            ; the tile before each missing twin
        or c                            ; each missing twin, and the tile before it,
        xor b                           ; change places
        cp b                            ; is the set as it was?
        ret z                           ; none was missing
        jr representative               ; the move may have made it miss another

; Call a routine with A = each of the game's sets in one list of sets_by_size.asm.
; Destroys: AF, BC, DE, HL, and what the routine does
each_set macro sets, routine
        ld de,sets
        ld hl,routine
        call for_each_set
        endm

; In:       DE = the sets, HL = the routine
; Destroys: AF, BC, DE, HL, and what the routine does
for_each_set: proc
        local next
        ld (routine),hl                 ; no routine comes back here with other sets
        ex de,hl                        ; HL = the address of a set
next:   ld a,(every_tile)
        cp (hl)                         ; the sets rise, so none after this will do
        ret c                           ; END_OF_SETS, or a tile that the game lacks
        ld a,(hl)
        push hl                         ; the place in the list
        call 0                          ; the routine
routine equ $ - 2
        pop hl
        inc hl
        jp next
        endp
