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
