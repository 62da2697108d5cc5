# Lets a person use a prototype: asks for a game and shows the answer.
#
# A prototype supplies two subroutines.
#   8000 sets its switches to their defaults.
#   7000 solves: in count, t(), target and limit (in frames, 0 for none);
#        out status, value, steps, s(step, 1 TO 4) = a, operator's CODE, b, result, and ops.

1 GO TO 9000

9000 REM Ask for a game
9010 GO SUB 9900
9020 DIM t(6): CLS : PRINT "LE COMPTE EST BON"''
9030 LET p$="How many tiles": LET least=2: LET most=6: GO SUB 9500: LET count=number
9040 LET least=1: LET most=100
9050 FOR n=1 TO count: LET p$="Tile "+STR$ n: GO SUB 9500: LET t(n)=number: PRINT number;" ";: NEXT n
9060 LET p$="Target": LET most=1000: GO SUB 9500: LET target=number: PRINT "> ";target''
9070 LET p$="Seconds, 0 for no limit": LET least=0: LET most=9999: GO SUB 9500: LET limit=50*number

9100 REM Solve it and show the answer
9110 GO SUB 7000
9120 FOR n=1 TO steps: PRINT s(n,1);" ";CHR$ s(n,2);" ";s(n,3);" = ";s(n,4): NEXT n
9130 IF value=target THEN PRINT '"Le compte est bon!"
9140 IF value<>target THEN PRINT 'value;" is ";ABS (value-target);" away."
9150 IF status=1 THEN PRINT "The time ran out."
9160 PRINT ops;" operations."
9170 INPUT "Another game (y/n)? "; LINE p$: IF p$="y" OR p$="Y" THEN GO TO 9020
9180 STOP

9500 REM Ask p$ for a whole number from least to most
9510 INPUT (p$;" (";least;"-";most;")? "); LINE n$
9520 IF n$="" OR LEN n$>4 THEN GO TO 9510
9530 FOR d=1 TO LEN n$: IF n$(d)<"0" OR n$(d)>"9" THEN GO TO 9510
9540 NEXT d: LET number=VAL n$: IF number<least OR number>most THEN GO TO 9510
9550 RETURN

9900 REM Set the switches. A build puts its own settings in line 9990.
9910 LET arithmetic=0: GO SUB 8000
9990 RETURN
