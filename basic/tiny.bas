# The tiny solver: work backward from the target, with no tables. See asm/solvers/tiny.md.
# It is built together with arithmetic.bas and console.bas. A new prune rule goes at line 590.
#
# The expression that is being tried has a slot for each tile:
#   h(slot)   the tile. Those after the last filled slot are free, and the largest comes first
#   j$(slot)  the operator that joins it to the next
#   e(slot)   1 if a part ends there, so that the operator joins it to the whole of the rest
# BASIC has no local variables, so a subroutine that calls itself keeps them in k(), a stack.
# Names have no spaces, because the ROM would read `part size` as `part`.

100 REM Ask: can so many (size) free tiles make a value from low to high?
110 IF size=2 THEN GO TO 800
120 LET partSize=1
130 LET restSize=size-partSize: LET taken=0: GO SUB 200
140 LET partSize=partSize+1: IF 2*partSize<=size AND NOT over THEN GO TO 130
150 RETURN

200 REM Take each free tile into the next slot of the part
210 LET slot=slot+1: LET taken=taken+1: LET source=slot
# Of two halves, the rest keeps the largest tile.
215 IF halves AND partSize=restSize THEN LET source=slot+1: GO TO 250
220 GO SUB 300
230 LET source=source+1: IF source>count OR over THEN GO TO 260
240 IF twins AND h(source)=h(slot) THEN GO TO 230
250 LET tile=h(source): LET h(source)=h(slot): LET h(slot)=tile: GO TO 220
# The slot now has the smallest tile, which belongs last.
260 LET tile=h(slot): FOR n=slot TO count-1: LET h(n)=h(n+1): NEXT n: LET h(count)=tile
270 LET slot=slot-1: LET taken=taken-1: RETURN

300 REM Start the part with that tile, or join the tile to it with each operator
310 IF taken=1 THEN LET part=h(slot): GO TO 370
# A pair is taken once, with its larger tile first.
320 IF taken=2 AND soFar<h(slot) THEN RETURN
330 LET operator=1
340 LET o$="*+-/"(operator): LET j$(slot-1)=o$: LET e(slot-1)=0
345 LET a=soFar: LET b=h(slot): GO SUB 1200: IF result THEN LET part=result: GO SUB 370
350 LET operator=operator+1: IF operator<=4 AND NOT over THEN GO TO 340
360 RETURN
# A part that lacks a tile takes the next one. A whole part goes on to be tried.
370 IF taken<partSize THEN GO SUB 1400: LET soFar=part: GO SUB 200: GO SUB 1450: RETURN

400 REM Try the part: undo each way of joining it to the rest
# At the root, a nearer answer may have narrowed the window.
410 IF NOT lastWay THEN GO SUB 1350
# The rest makes at most the product of its largest tiles, each 1 after the first tile being 2.
# With no tile to spare, its other values are at most that product with the smallest taken as 2.
420 IF reach THEN LET bound=h(slot+1): FOR n=slot+2 TO slot+restSize: LET second=bound+bound: LET a=bound: LET b=h(n)+(h(n)=1): GO SUB 10: LET bound=result: NEXT n
425 IF slot+restSize<count THEN LET second=bound
430 LET way=adding
440 GO SUB 1300: IF over THEN RETURN
450 GO SUB 500
460 LET way=way+1: IF way<=dividingInto THEN GO TO 440
470 RETURN

500 REM The prune rules: RETURN if this way is not worth undoing
510 LET term=(way=adding OR way=subtracting OR way=subtractingFrom)
# A part of 1 neither multiplies nor divides.
520 IF ones AND part=1 AND NOT term THEN RETURN
# A sum is not a term, and a product is not a factor.
530 IF kinds AND partSize>1 THEN LET sum=(j$(slot-1)="+" OR j$(slot-1)="-"): IF sum=term AND way<>dividingInto THEN RETURN
# A run of like steps is undone in one order: the largest tile first, and divisions first.
540 IF runs AND partSize=1 AND part>lastTile AND (way=lastWay OR term AND lastTerm) THEN RETURN
550 IF runs AND (lastWay=multiplying OR lastWay=dividingInto) AND (way=dividing OR way=dividingInto) THEN RETURN
590 REM A new rule goes here

600 REM Undo the step, which gives the rest its window
# GO SUB 10 gives result=a*b, and GO SUB 20 gives result=a/b, rounded down.
610 IF way=adding THEN LET restLow=low-part: LET restHigh=high-part
620 IF way=subtracting THEN LET restLow=low+part: LET restHigh=high+part
630 IF way=multiplying THEN LET a=low+part-1: LET b=part: GO SUB 20: LET restLow=result: LET a=high: GO SUB 20: LET restHigh=result
640 IF way=dividing THEN LET a=low: LET b=part: GO SUB 10: LET restLow=result: LET a=high: GO SUB 10: LET restHigh=result
650 IF way=subtractingFrom THEN LET restLow=part-high: LET restHigh=part-low
660 IF way=dividingInto THEN LET a=part+high-1: LET b=high: GO SUB 20: LET restLow=result: LET a=part: LET b=low: GO SUB 20: LET restHigh=result
670 IF restLow<1 THEN LET restLow=1
# Above the second bound, the rest can make only the bound itself.
672 IF reach AND restLow>second AND restLow<bound THEN LET restLow=bound
675 IF restLow>largest THEN LET restLow=largest
680 IF restHigh>largest THEN LET restHigh=largest
690 IF restLow>restHigh OR reach AND restLow>bound THEN RETURN

700 REM Ask the rest. That is one operation
710 LET ops=ops+1: LET j$(slot)="+-*/-/"(way): LET e(slot)=1: GO SUB 1400
# The rules want to know what led to a node. The root has lastWay=0.
720 LET lastWay=way: LET lastTerm=term: LET lastTile=(part AND partSize=1)
730 LET size=restSize: LET low=restLow: LET high=restHigh: GO SUB 100
740 GO SUB 1450: RETURN

800 REM Two tiles: make each value of each free pair
810 FOR x=slot+1 TO count-1: FOR y=x+1 TO count
# If the larger tile is above the window, so are the product and the sum.
812 LET first=1: IF h(x)>high THEN LET first=3
815 FOR o=first TO 4
820 GO SUB 1300: IF over THEN RETURN
830 LET o$="*+-/"(o): LET a=h(x): LET b=h(y): GO SUB 1200
840 IF result>=low AND result<=high THEN GO SUB 860
# No later value of the pair is more than 1 larger than this one.
845 IF result AND result+1<low THEN LET o=4
850 NEXT o: NEXT y: NEXT x: RETURN
860 FOR n=1 TO slot: LET c(n)=h(n): NEXT n: LET c(slot+1)=h(x): LET c(slot+2)=h(y)
870 LET j$(slot+1)=o$: LET e(slot+1)=0: LET used=slot+2

900 REM Consider the expression of the tiles in c(): play it forward
# First each part from left to right. They wait in v(), and their operators in w$.
910 LET made=0: LET waiting=0: LET result=c(1)
920 FOR n=1 TO used-1
930 IF e(n) THEN LET waiting=waiting+1: LET v(waiting)=result: LET w$(waiting)=j$(n): LET result=c(n+1)
940 IF NOT e(n) THEN LET o$=j$(n): LET b=c(n+1): GO SUB 1100
950 NEXT n
# Then each part with its rest, from the last. A window lets through values that do not divide.
960 FOR n=waiting TO 1 STEP -1: LET o$=w$(n): LET b=v(n): GO SUB 1100: IF NOT result THEN RETURN
970 NEXT n

1000 REM Keep it if it is the nearest yet
1010 IF ABS (result-target)>=bestGap THEN RETURN
1020 LET value=result: LET bestGap=ABS (value-target): LET over=(bestGap=0): LET steps=made
1030 FOR n=1 TO steps: FOR m=1 TO 4: LET s(n,m)=p(n,m): NEXT m: NEXT n: RETURN

1100 REM Play the step that joins result and b, and note it in p()
1110 LET a=result: GO SUB 1200: LET made=made+1
1120 LET p(made,1)=a: LET p(made,2)=CODE o$: LET p(made,3)=b: LET p(made,4)=result: RETURN

1200 REM result=a o$ b with the larger first, or 0 if that is illegal
1210 IF a<b THEN LET result=a: LET a=b: LET b=result
1220 IF o$="+" THEN LET result=a+b: RETURN
1230 IF o$="-" THEN LET result=a-b: RETURN
# Division leaves its remainder in rest.
1240 IF o$="/" THEN GO SUB 20: LET result=(result AND rest=0): RETURN
1250 GO SUB 10: RETURN

1300 REM End the search if the time is up
1310 IF limit THEN IF FN t()>deadline AND NOT over THEN LET status=1: LET over=1
1320 RETURN

1350 REM Aim at the values that are nearer than the best answer
1360 LET high=target+bestGap-1: LET low=target-bestGap+1: IF low<1 THEN LET low=1
1370 RETURN

1400 REM Keep the search's variables on the stack
1410 LET depth=depth+1: LET k(depth,1)=size: LET k(depth,2)=low: LET k(depth,3)=high
1415 LET k(depth,4)=partSize: LET k(depth,5)=restSize: LET k(depth,6)=taken: LET k(depth,7)=source
1420 LET k(depth,8)=soFar: LET k(depth,9)=operator: LET k(depth,10)=part: LET k(depth,11)=bound
1425 LET k(depth,12)=way: LET k(depth,13)=lastWay: LET k(depth,14)=lastTerm: LET k(depth,15)=lastTile
1430 LET k(depth,16)=second: RETURN

1450 REM Take them back
1460 LET size=k(depth,1): LET low=k(depth,2): LET high=k(depth,3)
1465 LET partSize=k(depth,4): LET restSize=k(depth,5): LET taken=k(depth,6): LET source=k(depth,7)
1470 LET soFar=k(depth,8): LET operator=k(depth,9): LET part=k(depth,10): LET bound=k(depth,11)
1475 LET way=k(depth,12): LET lastWay=k(depth,13): LET lastTerm=k(depth,14): LET lastTile=k(depth,15)
1480 LET second=k(depth,16): LET depth=depth-1: RETURN

7000 REM Solve
7010 LET status=0: LET over=0: LET ops=0: LET value=0: LET steps=0: LET bestGap=1000
7020 LET slot=0: LET depth=0: LET lastWay=0: LET lastTerm=0: LET lastTile=0
# An interrupt between the PEEKs gives too low a time, so it is read twice.
# The last 500 frames are kept for the work that is under way.
7030 LET deadline=FN t(): IF FN t()>deadline+100 THEN LET deadline=FN t()
7040 LET deadline=deadline+limit-500
7100 REM Sort the tiles into the hand
7110 FOR n=1 TO count: LET m=n
7120 IF m>1 THEN IF h(m-1)<t(n) THEN LET h(m)=h(m-1): LET m=m-1: GO TO 7120
7130 LET h(m)=t(n): NEXT n
7200 REM Try each tile alone, and then ask for two tiles, for three, and so on
7210 FOR x=1 TO count: LET c(1)=h(x): LET used=1: GO SUB 900: NEXT x
7220 FOR r=2 TO count: IF NOT over THEN LET size=r: GO SUB 1350: GO SUB 100
7230 NEXT r: RETURN

8000 REM The variables, busiest first, for the ROM looks them up in that order
8010 LET a=0: LET b=0: LET result=0: LET rest=0: LET doubled=0: LET halved=0: LET half=0
8020 LET way=0: LET part=0: LET depth=0: LET source=0: LET soFar=0: LET operator=0: LET bound=0: LET second=0
8030 DIM h(6): DIM j$(6): DIM e(6): DIM k(4,16): DIM c(6): DIM v(4): DIM w$(4): DIM p(5,4): DIM s(5,4)
8100 REM The ways in which a last step can join the part and the rest
8110 LET adding=1: REM rest+part
8120 LET subtracting=2: REM rest-part
8130 LET multiplying=3: REM rest*part
8140 LET dividing=4: REM rest/part
8150 LET subtractingFrom=5: REM part-rest
8160 LET dividingInto=6: REM part/rest
8170 LET largest=16777215: REM the Z80 has 24 bits
8200 REM The rules: 1 is on and 0 is off
8210 LET reach=1: REM ask the rest only for values within its bounds
8220 LET twins=1: REM of equal tiles, try only the first
8230 LET halves=1: REM of two halves, the rest has the largest tile
8240 LET ones=1: REM a part of 1 neither multiplies nor divides
8250 LET kinds=1: REM a sum is no term, and a product no factor
8260 LET runs=1: REM undo a run of like steps in one order
8900 RETURN
