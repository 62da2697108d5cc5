; Undoes the last step, which turns the node's window into one for the rest.

; Call a routine if the lowest bit of A is set, and move on to the next bit.
if_allowed macro routine
        rrca
        push af
        call c,routine
        pop af
        endm

; Ask the rest a question for each way of joining the part that the rules allow.
; In:       the node, IX = the part's last slot, A:HL = its value
; Destroys: every register but IX and IY
undo_each: proc
        local possible
        ld (part),hl
        ld (part + 2),a
        check_clock
        ld a,(last_role)
        or a
        call z,aim                      ; at the root, a nearer answer narrows the window
        call get_low
        scf
        sbc hl,de
        sbc a,c
        ld b,TERMS | FACTORS
        jr c,possible
        ld b,ADDING | SUBTRACTING | MULTIPLYING | DIVIDING ; the other two only lower the part
possible:
        call rules
        ld a,b
        if_allowed undo_adding
        if_allowed undo_subtracting
        if_allowed undo_multiplying
        if_allowed undo_dividing
        if_allowed undo_subtracting_from
        rrca
        ret nc
        endp                            ; on into the sixth

; Each of these six works out the rest's window, and asks for it unless it is empty.
; In:       the node, IX = the part's last slot
; Destroys: every register but IX and IY

undo_dividing_into:                     ; from part / high, rounded up, to part / low
        call get_high
        call swap
        call divide_up
        call set_low
        call nc,get_low
        ret c
        call swap
        call divide
        ld de,(rest_low)
        ld bc,(rest_low + 2)
        call order
        ret c                           ; no whole number lies between
        ld de,DIVIDING_INTO * 256 + ENDS_PART + "/"
        jp ask

undo_subtracting_from:                  ; from part - high to part - low
        call get_high
        call swap
        call subtract
        call set_low
        ret c
        call get_low
        call swap
        call subtract
        ret c
        jr ask_for_minus

undo_adding:                            ; from low - part to high - part
        call get_low
        call subtract
        call set_low
        call nc,subtract
        ret c
        ld de,TERMS * 256 + ENDS_PART + "+"
        jp ask

undo_subtracting:                       ; from low + part to high + part
        call get_low
        call sum
        call set_low
        ret c
        call sum
ask_for_minus:
        ld de,TERMS * 256 + ENDS_PART + "-"
        jp ask

undo_dividing:                          ; from low * part to high * part
        call get_low
        call multiply
        call set_low
        ret c
        call multiply
        ld de,DIVIDING * 256 + ENDS_PART + "/"
        jr ask

; Out:      A:HL = the window's low end, C:DE = the part; the flags are kept
; Destroys: B
get_low:
        ld hl,(window_low)
        ld a,(window_low + 2)
get_part:
        ld de,(part)
        ld bc,(part + 2)
        ret

; Set the low end of the rest's window.
; In:       A:HL = that end
; Out:      carry if the rest cannot reach it; otherwise as get_high
; Destroys: B
set_low:
        ld (rest_low),hl
        ld (rest_low + 2),a
        or a
        if OPT_REACH
        ex de,hl
        ld c,a
        ld hl,(rest_bound)
        ld a,(rest_bound + 2)
        sbc hl,de
        sbc a,c
        ret c
        endif

; Out:      A:HL = the window's high end, C:DE = the part; the flags are kept
; Destroys: B
get_high:
        ld hl,(window_high)
        ld a,(window_high + 2)
        jr get_part

undo_multiplying:                       ; from low / part, rounded up, to high / part
        call get_high
        call divide
        ld (rest_high),hl
        ld (rest_high + 2),a
        ld hl,(window_high)
        ld a,(window_high + 2)
        call subtract                   ; less the remainder: the last multiple of the part
        ret c
        ld de,(window_low)
        ld bc,(window_low + 2)
        sbc hl,de
        sbc a,c
        ret c                           ; the window has none, which saves a second division
        call get_low
        call divide_up
        call set_low
        ret c
        ld hl,(rest_high)
        ld a,(rest_high + 2)
        ld de,MULTIPLYING * 256 + ENDS_PART + "*" ; on into ask
