; Undoes the last step, which turns the node's window into one for the rest.

; Call a routine if the lowest bit of A is set, and move on to the next bit.
if_allowed macro routine
        rrca
        push af
        call c,routine
        pop af
        endm

; Ask the rest a question for each way of joining the part that the rules allow.
; In:       the node, IX = the part's last slot, B = those ways
; Destroys: every register but IX and IY
undo_each:
        ld a,b
        if_allowed undo_adding
        if_allowed undo_subtracting
        if_allowed undo_multiplying
        if_allowed undo_dividing
        if_allowed undo_subtracting_from
        rrca
        ret nc                          ; on into the sixth

; Each of these six works out the rest's window, and asks for it unless it is empty.
; set_low fetches the operands for the high end. DE takes the part's role and its join to `ask`.
; In:       the node, IX = the part's last slot
; Destroys: every register but IX and IY

undo_dividing_into:                     ; from part / high, rounded up, to part / low
        call get_high
        call swap
        call divide_up
        call set_low_reversed
        ret c
        call divide
        ld de,(rest_low)
        ld bc,(rest_low + 2)
        call order                      ; compare the two ends
        ret c                           ; no whole number lies between
        ld de,DIVIDING_INTO * 256 + ENDS_PART + "/"
        jp ask

undo_multiplying:                       ; from low / part, rounded up, to high / part
        call get_high
        call divide                     ; leaves the remainder in C:DE
        ld (rest_high),hl
        ld (rest_high + 2),a
        ld hl,(window_high)
        ld a,(window_high + 2)
        or a
        sbc hl,de                       ; less the remainder: the last multiple of the part
        sbc a,c
        ld de,(window_low)
        ld bc,(window_low + 2)
        sbc hl,de
        sbc a,c
        ret c                           ; it is below the window, which saves a second division
        call get_low
        call divide_up
        call set_low
        ret c
        ld de,MULTIPLYING * 256 + ENDS_PART + "*"
        jr ask_stored

undo_subtracting_from:                  ; from part - high to part - low
        call get_high
        call swap
        call subtract
        call set_low_reversed
        call nc,subtract
        ret c                           ; out of reach, or the part is too small
        jr ask_for_minus

undo_adding:                            ; from low - part to high - part
        call get_low
        call subtract
        call set_low
        call nc,subtract
        ret c                           ; out of reach, or the part alone is too large
        ld de,TERMS * 256 + ENDS_PART + "+"
        jr ask

undo_subtracting:                       ; from low + part to high + part
        call get_low
        call sum
        call set_low
        ret c
        call sum
ask_for_minus:
        ld de,TERMS * 256 + ENDS_PART + "-"
        jr ask

undo_dividing:                          ; from low * part to high * part
        call get_low
        call multiply
        call set_low
        ret c
        call multiply
        ld de,DIVIDING * 256 + ENDS_PART + "/" ; on into ask
