; A set's bound is a value that it cannot exceed, or else the largest long. That is the
; product of its tiles, except that a 1 does more by being added.

; Work out a set's bound from those of smaller sets.
; In:       A = a set of three tiles or more
; Destroys: AF, BC, DE, HL
find_bound: proc
        local add_one, joined, store
        push af                         ; the set
        call take_last                  ; B = the smallest tile's bit, A = the others
        call load_bound                 ; C:DE = the bound of the others
        ld l,b
        point_at TILE_VALUE
        ld l,(hl)                       ; L = its value
        ld h,0                          ; HL = the smallest tile
        dec l
        jr z,add_one                    ; the tile is 1
        inc l
        call multiply_long              ; A:HL = the others' bound times the tile
        jr joined
add_one:                                ; a 1 adds the bound of the others without their last
        push de                         ; the others' bound
        push bc
        call take_last                  ; A = the others without their last
        call load_bound
        ld a,c                          ; A:DE = what it adds
        pop bc
        pop hl                          ; C:HL = the bound of the others
        add hl,de
        adc a,c                         ; A:HL = the sum
joined: ex de,hl                        ; A:DE = the bound, unless there is a carry
        jr nc,store                     ; it fits in 24 bits
        ld de,65535                     ; the largest long
        ld a,e
store:  pop hl
        ld l,h                          ; the set
        point_at BOUND_LOW
        ld (hl),e                       ; the bound's low byte,
        seek BOUND_LOW, BOUND_HIGH
        ld (hl),d                       ; its high byte,
        seek BOUND_HIGH, BOUND_TOP
        ld (hl),a                       ; and its top byte
        ret
        endp

; The rule `reach`: return if a window starts above a ceiling, which is a copy of a bound.
; In:       A:DE = low
; Destroys: F, HL
need_reach macro ceiling
        if OPT_REACH
        ld hl,(ceiling)
        or a
        sbc hl,de                       ; ceiling - low, in the low words,
        ld h,a                          ; H keeps low's top byte while A is in use
        ld a,(ceiling + 2)
        sbc a,h                         ; and in the top bytes
        ret c                           ; the ceiling is below low
        ld a,h                          ; A:DE = low again
        endif
        endm

; In:       A = the set whose bound becomes the ceiling
; Destroys: AF, C, DE, HL
set_ceiling macro ceiling
        call load_bound                 ; C:DE = the bound
        ld (ceiling),de                 ; the low word
        ld a,c                          ; the top byte
        ld (ceiling + 2),a
        endm
