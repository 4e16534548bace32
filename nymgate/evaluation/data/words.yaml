# Words of a value that need not be hidden. Single letters needn't either.
service: [mr, mrs, ms, miss, dr, sir, prof, the, of, and, ltd, limited, plc, llp, inc, co, flat, no,
          ул, улица, дом, кв, квартира, корп, стр, гор, город, обл, область, пер, пр, проспект, им,
          ооо, оао, зао, пао, ао, ип, офис, оф, серия, номер]
titles: [mr, mrs, ms, miss, dr, prof]

numbers:
  0: [zero, oh, nought, ноль, нуль]
  1: [one, один, одна]
  2: [two, два, две]
  3: [three, три]
  4: [four, четыре]
  5: [five, пять]
  6: [six, шесть]
  7: [seven, семь]
  8: [eight, восемь]
  9: [nine, девять]
  10: [ten, десять]
  11: [eleven, одиннадцать]
  12: [twelve, двенадцать]
  13: [thirteen, тринадцать]
  14: [fourteen, четырнадцать]
  15: [fifteen, пятнадцать]
  16: [sixteen, шестнадцать]
  17: [seventeen, семнадцать]
  18: [eighteen, восемнадцать]
  19: [nineteen, девятнадцать]
  20: [twenty, двадцать]
  30: [thirty, тридцать]
  40: [forty, сорок]
  50: [fifty, пятьдесят]
  60: [sixty, шестьдесят]
  70: [seventy, семьдесят]
  80: [eighty, восемьдесят]
  90: [ninety, девяносто]
  100: [сто]
  200: [двести]
  300: [триста]
  400: [четыреста]
  500: [пятьсот]
  600: [шестьсот]
  700: [семьсот]
  800: [восемьсот]
  900: [девятьсот]
repeats: {double: 2, triple: 3, treble: 3}

# Endings that a Russian name takes in its six cases.
endings: [а, я, у, ю, е, и, ы, ь, й, ой, ей, ом, ем, ою, ым, им, ий, ый, ая, ую, ого, ому, его, ему, ых, их, ыми, ими]

# Words after which a name's case is certain, in pymorphy's names for the cases.
governors:
  nomn: [уважаемый, уважаемая, дорогой, дорогая, здравствуйте, уважением, фио, господин, госпожа, гражданин]
  gent: [от, для, у, без, из, до, кроме, против, вместо, имени, господина]
  datv: [к, ко, благодаря, согласно, кому, господину, уважаемому]
  ablt: [с, со, перед, над, между, господином]
  loct: [о, об, при]
