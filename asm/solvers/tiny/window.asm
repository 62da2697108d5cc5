; Fetches the ends of the node's window, and holds the rest's window to rule `reach`.

; Out:      A:HL = the window's low end, C:DE = the part; the flags are kept
; Destroys: B
get_low:
        ld hl,(window_low)
        ld a,(window_low + 2)
get_part:
        ld de,(part)
        ld bc,(part + 2)                ; for C
        ret

; Set the low end of the rest's window.
; In:       A:HL = that end
; Out:      carry if the rest cannot reach it; otherwise as get_high
; Destroys: B
set_low:
        or a                            ; no carry
        if OPT_REACH
        ex de,hl
        ld c,a                          ; C:DE is the low end
        ld hl,(second_bound)
        ld a,(second_bound + 2)
        sbc hl,de                       ; the second bound less the low end
        sbc a,c
        ex de,hl                        ; A:HL is the low end again
        ld a,c
        jr nc,low_is_known              ; it is not above the second bound
        ex de,hl
        ld hl,(rest_bound)
        ld a,(rest_bound + 2)
        or a
        sbc hl,de                       ; the bound less the low end
        sbc a,c
        ret c                           ; out of reach
        add hl,de                       ; only the bound itself is left, so the window starts there
        adc a,c
low_is_known:
        endif
        ld (rest_low),hl
        ld (rest_low + 2),a             ; on into get_high

; Out:      A:HL = the window's high end, C:DE = the part; the flags are kept
; Destroys: B
get_high:
        ld hl,(window_high)
        ld a,(window_high + 2)
        jr get_part

; As get_high, for the two ways in which the part comes first.
; Out:      A:HL = the part, C:DE = the window's high end
get_high_reversed:
        call get_high
        jr swap

; As set_low, for those two ways.
; Out:      carry as from set_low; A:HL = the part, C:DE = the window's low end
set_low_reversed:
        call set_low
        call get_low                    ; which keeps the carry
        jr swap

        if OPT_REACH
; The rest makes at most the product of its largest tiles, with each 1 after the first tile
; taken as 2. If it has no tile to spare, its other values are at most that product with the
; smallest tile taken as 2.
; In:       IX = the part's last slot, B = 0
; Out:      rest_bound, second_bound
; Destroys: AF, BC, DE, HL
bound_rest: proc
        local each_tile
        push ix
        pop hl
        inc hl                          ; HL walks the free tiles
        ld d,b                          ; the first tile is one byte
        ld c,b
        ld a,(rest_size)
        dec a
        ld b,a                          ; counts the multiplications
        ld e,(hl)                       ; C:DE is the product so far: the largest tile
each_tile:
        inc hl                          ; the next largest
        push hl
        push bc
        ld a,(hl)
        cp 2
        adc a,0                         ; 1 becomes 2
        ld b,a
        ld a,c                          ; A:HL is the product so far too
        ld h,d
        ld l,e
        call sum                        ; double it
        call set_second_bound           ; the last time round, this is the second bound
        call multiply_byte              ; which stops at the largest number
        ld (rest_bound),hl              ; the last time round, this is the bound
        ex de,hl                        ; the product goes back to C:DE
        pop bc
        pop hl
        ld c,a
        djnz each_tile
        ld (rest_bound + 2),a           ; and this its top byte
        inc hl
        inc (hl)                        ; test what follows the rest's tiles
        dec (hl)
        ret z                           ; the zero that ends the hand
        ex de,hl                        ; a spare tile gives other products, up to the bound
        endp                            ; on into set_second_bound

; In:       A:HL = the second bound
set_second_bound:
        ld (second_bound),hl
        ld (second_bound + 2),a
        ret
        endif
