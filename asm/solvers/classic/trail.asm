; The numbers in hand, and the trail of steps that led to them.

TRAIL_A         equ 0
TRAIL_OPERATOR  equ 2                   ; zero ends the trail
TRAIL_B         equ 3
TRAIL_RESULT    equ 5
TRAIL_STEP      equ 7
TRAIL_SIZE      equ (MAX_STEPS + 1) * TRAIL_STEP

hand:           ds 2 * MAX_TILES

; A step for each count of numbers in hand. From any of them, the earlier steps follow.
step_of_two:    ds TRAIL_STEP
step_of_three:  ds TRAIL_STEP
step_of_four:   ds TRAIL_STEP
step_of_five:   ds TRAIL_STEP
step_of_six:    ds TRAIL_STEP
no_step:        ds TRAIL_STEP
