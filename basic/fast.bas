# The fast solver: small sets list their values, larger ones work backward from the
# target. See docs/fast.md. It is built together with arithmetic.bas and console.bas.
#
# A set is a sum of bits, the largest tile lowest. Its record is:
#   n() size      e$() its tiles' bits   b() the set without its last tile
#   m() most      x() has stray twins    p() product, sum, difference, quotient
#   g() a triple's row in v(), where its c() values lie in order
# The node at depth d is:
#   q() set       z() size     l(), h() window   i(), j() its place among the parts
#   u() part      r() rank     k(), w() operand  o() operation
# The operations are 1 rest*operand, 2 rest/operand, 3 rest+operand, 4 operand-rest,
# 5 operand/rest and 6 rest-operand. Setting ended unwinds the search.

100 REM try part: each of its values, as the operand
110 IF x(q(d)-u(d)) THEN RETURN
120 LET r(d)=64*n(u(d))+CODE e$(u(d)): LET k(d)=0
130 LET set=u(d): LET k=k(d)+1: LET k(d)=k: LET o(d)=0: GO TO 130+10*n(set)
140 IF k>1 THEN RETURN
141 LET w(d)=p(set,1): GO TO 200
150 IF k>4 OR (k>2 AND p(set,1)<p(set,2)) THEN RETURN
151 LET w(d)=p(set,VAL "2314"(k)): GO TO 200-70*NOT w(d)
160 GO SUB 2000: IF ended OR k(d)>c(g(set)) THEN RETURN
161 LET w(d)=v(g(set),k(d))

200 REM the next operation. A pair's sum is no term, and its product no factor
210 LET o=o(d)+1: LET o(d)=o: IF o>6 THEN GO TO 130
220 IF n(u(d))=2 AND o<>5 AND (k(d)>2)<>(o>2) THEN GO TO 210
230 LET factor=o<3 OR o=5: IF ones AND factor AND w(d)=1 THEN GO TO 210
240 IF runs AND d>1 THEN GO SUB 300: IF NOT allowed THEN GO TO 210
250 LET low=l(d): LET high=h(d): LET b=w(d): GO SUB 400+10*o: IF low>high THEN GO TO 210
260 LET set=q(d)-u(d): LET size=z(d)-n(u(d)): GO SUB 500: IF NOT allowed THEN GO TO 210
270 GO SUB 600: IF ended THEN RETURN
280 GO TO 210

300 REM a run takes its parts in rising rank, and its divisors first
310 LET before=o(d-1): LET allowed=r(d)>r(d-1)
320 IF before>2 AND before<>5 THEN LET allowed=allowed OR factor: RETURN
330 IF before=2 THEN LET allowed=allowed OR o<>2: RETURN
340 LET allowed=NOT factor OR (allowed AND before=1 AND o=1): RETURN

400 REM undo: from the node's window to the rest's, with b the operand
410 LET a=low-1: GO SUB 20: IF rest+high-a<b THEN LET high=0: RETURN
411 LET a=rest+high-a: LET low=result+1: LET high=low: IF a<b+b THEN RETURN
412 GO SUB 20: LET high=low+result-1: RETURN
420 LET a=low: GO SUB 10: LET low=result: IF high>a THEN LET a=high: GO SUB 10
421 LET high=result: RETURN
430 LET low=low-b: LET high=high-b: GO TO 441
440 LET low=b-h(d): LET high=b-l(d)
441 IF low<1 THEN LET low=1
442 RETURN
450 IF b<low THEN LET high=0: RETURN
451 LET a=b: LET b=low: GO SUB 20: LET high=result
452 LET a=a-1: LET b=h(d): GO SUB 20: LET low=result+1: RETURN
460 LET low=low+b: LET high=high+b: RETURN

500 REM within reach: can the set's largest tiles make low?
510 LET largest=set
520 IF n(largest)>size THEN LET largest=b(largest): GO TO 520
530 LET allowed=NOT reach OR low<=m(largest): RETURN

600 REM ask: size tiles of the set, for their values from low to high
610 LET ops=ops+1: GO SUB 1900: IF ended THEN RETURN
620 IF size>3 THEN GO TO 1000
630 IF size=2 THEN GO TO 800
640 LET f$=e$(set, TO n(set))
650 FOR x=3 TO LEN f$: FOR y=2 TO x-1: FOR z=1 TO y-1
660 LET set=CODE f$(x)+CODE f$(y)+CODE f$(z): IF NOT x(set) THEN GO SUB 700: IF ended THEN RETURN
670 NEXT z: NEXT y: NEXT x: RETURN

700 REM look up a triple
710 GO SUB 2000: LET row=g(set)
720 FOR v=1 TO c(row): LET made=v(row,v): IF made>high OR ended THEN RETURN
730 IF made>=low THEN GO SUB 900
740 NEXT v: RETURN

800 REM look up a pair: the values that do not continue the run, and a product to divide
810 LET g$="1234": IF d THEN LET g$="23 12314 14 23 14 "(3*o(d)-2 TO 3*o(d))
820 FOR v=1 TO LEN g$: IF g$(v)=" " OR ended THEN RETURN
830 LET made=p(set,VAL g$(v)): IF made>=low AND made<=high THEN GO SUB 900
840 NEXT v: RETURN

900 REM found: play made forward through every node, and keep it if it is the best
910 LET result=made
920 FOR m=d TO 1 STEP -1: LET a=result: LET b=w(m): IF o(m)=4 OR o(m)=5 THEN LET a=b: LET b=result
930 LET o$="*/+-/-"(o(m)): GO SUB 1810: IF NOT result THEN RETURN
940 NEXT m: IF ABS (result-target)>=gap THEN RETURN
950 LET value=result: LET gap=ABS (result-target): LET ended=NOT gap
960 LET best set=set: LET best made=made: LET links=d
970 FOR m=1 TO d: LET e(m,1)=o(m): LET e(m,2)=w(m): LET e(m,3)=u(m): NEXT m
980 REM the game's window
990 LET l(1)=1+(target-gap AND target>gap): LET h(1)=target+gap-1: RETURN

1000 REM descend: the rest becomes the node
1010 LET d=d+1: LET q(d)=set: LET z(d)=size: LET l(d)=low: LET h(d)=high
1020 GO SUB 1100: LET d=d-1: RETURN

1100 REM split: take off each tile
1110 LET i(d)=1
1120 LET u(d)=CODE e$(q(d),i(d)): GO SUB 100: IF ended THEN RETURN
1130 IF i(d)<n(q(d)) THEN LET i(d)=i(d)+1: GO TO 1120
1140 IF z(d)=4 THEN GO TO 1400
1200 REM then each pair
1210 LET i(d)=1
1220 LET j(d)=i(d)+1
1230 LET u(d)=CODE e$(q(d),i(d))+CODE e$(q(d),j(d)): GO SUB 100: IF ended THEN RETURN
1240 IF j(d)<n(q(d)) THEN LET j(d)=j(d)+1: GO TO 1230
1250 IF i(d)<n(q(d))-1 THEN LET i(d)=i(d)+1: GO TO 1220
1260 IF z(d)<6 THEN RETURN
1300 REM of two halves, the part has the first tile
1310 FOR h=7 TO 49 STEP 2: IF n(h)=3 THEN LET u(d)=h: GO SUB 100: IF ended THEN RETURN
1320 NEXT h: RETURN

1400 REM split each four tiles into two pairs
1410 LET h$=e$(q(d), TO n(q(d)))
1420 FOR e=4 TO LEN h$: FOR f=3 TO e-1: FOR g=2 TO f-1: FOR h=1 TO g-1
1430 LET q(d)=CODE h$(e)+CODE h$(f)+CODE h$(g)+CODE h$(h): IF x(q(d)) THEN GO TO 1460
1440 FOR j=2 TO 4: LET u(d)=CODE h$(h)+CODE e$(q(d),j): GO SUB 100: IF ended THEN RETURN
1450 NEXT j
1460 NEXT h: NEXT g: NEXT f: NEXT e: RETURN

1800 REM combine: result=a o$ b, or 0 if that is no step. The larger goes first, unless entered at 1810
1801 IF a<b THEN LET result=a: LET a=b: LET b=result
1810 IF o$="+" THEN LET result=a+b: RETURN
1820 IF o$="-" THEN LET result=a-b AND a>b: RETURN
1830 IF o$="*" THEN GO TO 10
1840 GO SUB 20: IF rest THEN LET result=0
1850 RETURN

1900 REM check the clock. An answer of w tiles takes longer to publish
1910 IF limit THEN IF FN t()+350*w>deadline THEN LET status=1: LET ended=1
1920 RETURN

2000 REM list the triple, unless that is done: each tile with each value of the other two
2010 IF g(set) THEN RETURN
2020 LET rows=rows+1: LET g(set)=rows
2030 FOR t=1 TO 3: LET bit=CODE e$(set,t): FOR p=1 TO 4: IF NOT p(set-bit,p) THEN GO TO 2070
2040 GO SUB 1900: IF ended THEN RETURN
2045 REM the forms that are left out come up in another tile's turn
2046 LET g$="+-/*-*/+*/  +-  "(4*p-3 TO 4*p)
2050 FOR c=1 TO 3+(t=1 AND p<3)-(p>2): LET a=p(set-bit,p): LET b=p(bit,1): LET o$=g$(c): GO SUB 1800: IF result THEN GO SUB 2100
2060 NEXT c
2070 NEXT p: NEXT t: RETURN
2100 REM store the result in its place
2110 FOR m=1 TO c(rows): IF v(rows,m)<result THEN NEXT m
2120 IF v(rows,m)=result THEN RETURN
2130 FOR n=c(rows) TO m STEP -1: LET v(rows,n+1)=v(rows,n): NEXT n
2140 LET v(rows,m)=result: LET c(rows)=c(rows)+1: RETURN

3000 REM the records: each tile in turn joins every set of the tiles before it
3010 LET bit=1: FOR t=1 TO count: LET followed=twins AND a(t)=a(t+1)
3020 LET n(bit)=1: LET e$(bit)=CHR$ bit: LET m(bit)=a(t): LET p(bit,1)=a(t): LET x(bit)=followed
3030 FOR s=1 TO bit-1: LET set=s+bit: LET b(set)=s: LET n(set)=n(s)+1: LET e$(set)=e$(s, TO n(s))+CHR$ bit
3040 REM y() is x() but for the last tile, whose twin may yet join
3050 LET y(set)=y(s) OR (x(s) AND s+s<bit): LET x(set)=y(set) OR followed
3060 REM a 1 does more by being added
3070 IF a(t)>1 THEN LET a=m(s): LET b=a(t): GO SUB 10: LET m(set)=result: GO TO 3100
3080 LET m(set)=m(s)+1: IF b(s) THEN LET m(set)=m(s)+m(b(s))
3100 IF n(s)>1 THEN GO TO 3130
3110 LET a=m(s): LET b=a(t): LET p(set,1)=m(set)-(b=1): LET p(set,2)=a+b: LET p(set,3)=a-b
3120 GO SUB 1840: LET p(set,4)=result
3130 NEXT s: LET bit=bit+bit: NEXT t: LET every tile=bit-1: RETURN

4000 REM explain: write the steps by which the set makes made
4010 IF n(set)=1 THEN RETURN
4020 GO SUB 4100: IF n(set)=1 THEN GO TO 4200
4030 LET last tile=b: LET l$=o$: GO SUB 4100: GO SUB 4200
4040 LET a=result: LET b=last tile: LET o$=l$: GO TO 4200
4100 REM one step back: a and made become a value of the smaller set, joined by o$ to the tile b
4110 FOR t=1 TO n(set): LET bit=CODE e$(set,t): FOR c=1 TO 4
4120 LET a=made: LET b=p(bit,1): LET o$="-+/*"(c): GO SUB 1800
4130 FOR p=1 TO 4: IF result AND result=p(set-bit,p) THEN GO TO 4150
4140 NEXT p: NEXT c: NEXT t
4150 LET b=p(bit,1): LET o$="+-*/--//"(c+4*(made<b)): LET set=set-bit: LET made=result: LET a=made: RETURN
4200 REM write the step a o$ b
4210 GO SUB 1800: LET steps=steps+1
4220 LET s(steps,1)=a: LET s(steps,2)=CODE o$: LET s(steps,3)=b: LET s(steps,4)=result: RETURN

7000 REM Solve
# BASIC looks for a variable from the first that was made, so the busiest come first.
7005 LET doubled=0: LET result=0: LET halved=0: LET half=0: LET rest=0: LET a=0: LET b=0: LET d=0: LET o=0
7006 LET m=0: LET low=0: LET high=0: LET set=0: LET made=0: LET v=0: LET allowed=0: LET o$=""
7010 LET status=0: LET ops=0: LET steps=0: LET ended=0: LET gap=1024: LET rows=0
# An interrupt between the PEEKs gives too low a time, so it is read twice.
7020 LET deadline=FN t(): IF FN t()>deadline+100 THEN LET deadline=FN t()
7030 LET deadline=deadline+limit+200
7040 DIM l(3): DIM h(3): DIM q(3): DIM z(3): DIM u(3): DIM r(3): DIM k(3): DIM w(3): DIM o(3): DIM i(3): DIM j(3)
7050 DIM n(63): DIM x(63): DIM y(63): DIM b(63): DIM m(63): DIM g(63): DIM e$(63,6): DIM p(63,4)
7060 DIM a(7): DIM c(20): DIM v(20,33): DIM e(3,3): DIM s(5,4)
7100 REM sort the tiles downward into a()
7110 FOR n=1 TO count: LET m=n
7120 IF m>1 THEN IF a(m-1)<t(n) THEN LET a(m)=a(m-1): LET m=m-1: GO TO 7120
7130 LET a(m)=t(n): NEXT n
7140 GO SUB 3000: GO SUB 990
7200 REM sets of up to three tiles are asked one by one
7210 FOR w=1 TO 3: FOR s=1 TO every tile: IF n(s)<>w OR x(s) THEN GO TO 7240
7220 LET ops=ops+1: LET set=s: LET low=l(1): LET high=h(1): GO SUB 700+100*(w<3): IF NOT ended THEN GO SUB 1900
7230 IF ended THEN GO TO 7500
7240 NEXT s: NEXT w
7300 REM then all the tiles at once, with fewer and fewer to spare
7310 FOR w=4 TO count: LET set=every tile: LET size=w: LET low=l(1): LET high=h(1)
7320 GO SUB 500: IF allowed THEN GO SUB 1000: IF ended THEN GO TO 7500
7330 NEXT w

7500 REM publish: the set that was looked up, then each link from the innermost out
7510 LET set=best set: LET made=best made: GO SUB 4000: LET so far=best made
7520 FOR w=links TO 1 STEP -1: LET set=e(w,3): LET made=e(w,2): GO SUB 4000
7530 LET a=so far: LET b=e(w,2): LET o$="*/+-/-"(e(w,1)): GO SUB 4200: LET so far=result
7540 NEXT w: RETURN

8000 REM The switches
8010 LET reach=1: REM 1 never ask a set for more than it can make
8020 LET runs=1: REM 1 one order for a run of + and -, or of * and /
8030 LET twins=1: REM 1 equal tiles are taken in one order
8040 LET ones=1: REM 1 no * or / by 1
8050 LET paired=1: REM a short cut that only the Z80 takes
8060 RETURN
