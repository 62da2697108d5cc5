; Short sequences that several parts of the fast solver share.

; In:       A = a set, not empty
; Out:      B = its first tile; A = the others, and Z if there are none
; Destroys: C
take_first macro
        ld c,a
        neg
        and c
        ld b,a
        xor c
        endm

; Destroys: A
set_operation macro which
        ld a,which
        ld (operation),a
        endm

; Out:      A = the tiles of set A that do not follow a twin in it
; Destroys: F, BC
drop_twins macro
        if OPT_TWINS
        ld bc,(twins)
        ld b,a
        rlca
        and c
        cpl
        and b
        endif
        endm

; Return if the rest cannot reach A:DE.
; Destroys: F, HL
need_reach macro
        if OPT_REACH
        ld (asked_top),a
        ld hl,(rest)
        dec h
        set 0,l
        set 1,l
        ld l,(hl)
        ld a,(hl)
        sub e
        inc l
        ld a,(hl)
        sbc a,d
        inc l
        ld a,(hl)
        ld hl,asked_top
        sbc a,(hl)
        ret c
        ld a,(hl)
        endif
        endm

; In:       A = a pair
; Out:      DE = its product; HL = the address of the low byte
; Destroys: F
load_product macro
        ld l,a
        inc l
        ld h,BOUNDS
        ld d,(hl)
        inc h
        ld e,(hl)
        endm

; In:       DE = low, BC = slack
; Out:      BC = high, or 65535 if that is less; A = B
find_high macro
        local fits
        ld a,e
        add a,c
        ld c,a
        ld a,d
        adc a,b
        jp nc,fits
        sbc a,a
        ld c,a
fits:   ld b,a
        endm

; In:       HL = the high byte of a list's value, DE = low, BC = high
; Out:      carry if the value lies on that side of the window
; Destroys: A
test_below_low macro
        dec hl
        ld a,(hl)
        cp e
        inc hl
        ld a,(hl)
        sbc a,d
        endm

test_above_high macro
        dec hl
        ld a,c
        cp (hl)
        inc hl
        ld a,b
        sbc a,(hl)
        endm

; Return if L ends in more zero bits than E, and so cannot divide it.
; In:       A = L
; Destroys: AF
need_zero_bits macro
        dec a
        and e
        or l
        xor l
        ret nz
        endm
