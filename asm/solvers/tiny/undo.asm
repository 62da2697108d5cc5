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
        ld a,b                          ; A holds the ways that are still to do
        if_allowed undo_adding
        if_allowed undo_subtracting
        if_allowed undo_multiplying
        if_allowed undo_dividing
        if_allowed undo_subtracting_from
        rrca
        ret nc                          ; on into the sixth

; Each of these six works out the rest's window, and asks for it.
; set_low fetches the operands for the high end. DE takes the part's role and its join to `ask`.
; In:       the node, IX = the part's last slot
; Destroys: every register but IX and IY

undo_dividing_into:                     ; from part / high, rounded up, to part / low
        call get_high_reversed          ; the part comes first
        call divide_up                  ; the rest's low end
        call set_low_reversed
        ret c                           ; out of reach
        call divide                     ; the rest's high end
        ld de,DIVIDING_INTO * 256 + ENDS_PART + "/"
        jr ask

undo_multiplying:                       ; from low / part, rounded up, to high / part
        call get_high
        or a
        sbc hl,de                       ; the high end less the part
        sbc a,c
        ret c                           ; the part alone is too large, so spare two divisions
        call get_low
        call divide_up                  ; the rest's low end
        call set_low
        ret c                           ; out of reach
        call divide                     ; and its high end
        ld de,MULTIPLYING * 256 + ENDS_PART + "*"
        jr ask

undo_subtracting_from:                  ; from part - high to part - low
        call get_high_reversed          ; the part comes first
        call subtract                   ; the rest's low end, at least 1
        call set_low_reversed
        call nc,subtract                ; and its high end
        ret c                           ; out of reach, or the part is too small
        jr ask_for_minus

undo_adding:                            ; from low - part to high - part
        call get_low
        call subtract                   ; the rest's low end, at least 1
        call set_low
        call nc,subtract                ; and its high end
        ret c                           ; out of reach, or the part alone is too large
        ld de,TERMS * 256 + ENDS_PART + "+"
        jr ask

undo_subtracting:                       ; from low + part to high + part
        call get_low
        call sum                        ; the rest's low end
        call set_low
        ret c                           ; out of reach
        call sum                        ; the rest's high end, cut off at 24 bits
ask_for_minus:
        ld de,TERMS * 256 + ENDS_PART + "-"
        jr ask

undo_dividing:                          ; from low * part to high * part
        call get_low
        call multiply                   ; the rest's low end
        call set_low
        ret c                           ; out of reach
        call multiply                   ; the rest's high end, cut off at 24 bits
        ld de,DIVIDING * 256 + ENDS_PART + "/" ; on into ask
