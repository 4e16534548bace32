# Percentages. A figure with no threshold is only reported.
at_least:
  identifier_recall: 99
  name_recall: 95
  restoration: 99
  name_restoration: 99
at_most:
  leaking_documents: 2
  strict_count: 2

# Types that need not be hidden. Every other labelled type must be.
may_stay: [LOCATION, DATE, URL, OTHER, PUBLIC_PERSON, PUBLIC_ORG, REFERENCE]

# The types behind the two recall figures. ID is here because many sets label no document more finely.
identifiers: [PASSPORT, SNILS, INN, ACCOUNT, NHS, NINO, CARD, IBAN, ID]
names: [PERSON, ADDRESS, ORG]
