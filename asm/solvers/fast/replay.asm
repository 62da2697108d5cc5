; Play a value of the rest forward through every node, and keep it if it is the best.

; In:       C:DE = the value
; Destroys: every register
found:  proc
        local answered
        ld (found_value),de
        ld a,c
        ld (found_value + 2),a
        ld a,(gap + 1)
        cp high FIRST_GAP
        jr z,answered                   ; the first tile gives an answer, however short the limit
        check_clock
answered:
        ld ix,node
        call replay
        ret c
        push de
        push hl
        call keep_answer
        pop ix
        pop de
        ld a,d
        or e
        jp z,search_over
        call set_gap
        ld (ix + node_low - node),e     ; the set that the game asked takes the new window
        ld (ix + node_low + 1 - node),d
        ld (ix + slack - node),l
        ld (ix + slack + 1 - node),h
        ret
        endp

; In:       IX = a node, C:DE = a value of its rest
; Out:      DE = the gap that it leads to and HL = the outermost node that was played,
;           or carry unless that is a legal answer and nearer than the best
; Destroys: AF, BC, IX
replay: proc
        local next_node, at_the_top
        push ix
next_node:
        ld a,(ix + operation - node)
        or a
        jr z,at_the_top
        pop hl
        push ix
        ld l,(ix + operand - node)
        ld h,(ix + operand + 1 - node)
        ld b,(ix + operand_top - node)
        call apply
        ld l,(ix + parent - node)
        ld h,(ix + parent + 1 - node)
        push hl
        pop ix
        jr nc,next_node
        pop hl
        ret
at_the_top:
        ld hl,(block_target)
        call sum_and_difference
        ld hl,(gap)
        xor a
        scf
        sbc hl,de
        sbc a,c
        pop hl
        ret
        endp

; Copy found_value and each node's link, from the innermost out.
; Destroys: AF, BC, DE, HL
keep_answer: proc
        local next_node
        ld hl,found_value
        ld de,best_value
        ld bc,3
        ldir
        ld hl,node
next_node:
        push hl
        ld c,link - node
        add hl,bc
        ld c,operation - link
        ldir
        ld a,(hl)
        ld c,node_end - operation
        ldir
        pop hl
        or a
        ret z
        ld c,parent - node
        add hl,bc
        ld a,(hl)
        inc hl
        ld h,(hl)
        ld l,a
        jr next_node
        endp
