"""Tells from a column's title what the column holds."""

import re
from typing import Literal

from nymgate.caches import remembered
from nymgate.detectors.rules.document import simplify
from nymgate.detectors.rules.labels import find_labels
from nymgate.detectors.words import split_words

Subject = Literal["people", "personal", "places", "things", "dates", ""]

_PLACES = """city town village country county region state province district location warehouse branch store office
    destination origin market territory
    город страна регион область край район округ склад филиал магазин офис направление мисто краина
    stadt ort land ville pays ciudad pais provincia citta paese comune miasto kraj miejscowosc"""
_THINGS = """product item goods article sku ean isbn barcode model brand make category type kind class group tier
    segment plan tariff package service colour color size material status stage priority severity level result
    outcome grade
    flag active paid enabled currency amount total subtotal sum price cost fee tax vat discount balance revenue sales
    profit margin budget salary rate qty quantity count stock weight height width length volume score rating percent
    age gender sex date time timestamp day week month quarter year period duration created updated modified joined hired
    started shipped delivered due expires deadline order invoice transaction batch version port method channel platform
    browser os language department dept division role position title occupation course medicine medication drug dose
    diagnosis procedure unit dish genre hash commit checksum
    товар продукт продукция номенклатура артикул модель бренд марка производитель категория тип вид класс группа тариф
    услуга цвет размер материал статус этап приоритет уровень результат оценка оплачен оплачено валюта сумма итого цена
    стоимость ндс скидка остаток выручка прибыль оклад зарплата ставка количество кол штук шт вес объем рейтинг возраст
    пол дата время день неделя месяц квартал год период срок заказ партия версия способ канал отдел подразделение
    должность роль курс предмет препарат доза диагноз ед блюдо кильксть цина сума
    produkt artikel menge anzahl preis betrag datum abteilung produit quantite prix montant statut producto cantidad
    precio importe fecha estado prodotto quantita prezzo importo stato towar ilosc cena kwota"""
_SUBJECTS: dict[str, Subject] = {**dict.fromkeys(_THINGS.split(), "things"), **dict.fromkeys(_PLACES.split(), "places")}
# "Product name", "created_at" and «Название товара» are about what their other word names.
_FILLERS = frozenset(
    "name code id no number num at on utc ms gbp usd eur rub kg pct название наименование код номер".split()
)
_BRACKETS = re.compile(r"\(.*")
_ENDING = re.compile("(?:а|я|ы|и|ов)$")
_SECRET_TOPICS = ("password", "token", "pin", "postcode")
_LONGEST, _MOST_WORDS = 60, 5


def subject_of(title: str) -> Subject:
    """What the cells under this title are, or "" if the title does not tell."""
    if len(title) > _LONGEST:
        return ""
    return _subject_of(title)


@remembered(2048)
def _subject_of(title: str) -> Subject:
    title = simplify(title)
    labels = list(find_labels(title))
    if any(label.topic == "PERSON" and label.end - label.start == len(title) for label in labels):
        return "people"
    if any(label.topic.isupper() or label.topic in _SECRET_TOPICS for label in labels):
        return "personal"
    words = [word for word in map(str.lower, split_words(_BRACKETS.sub("", title))) if word not in _FILLERS]
    if len(words) == 1 and words[0] in ("date", "дата", "datum", "fecha", "data"):
        return "dates"
    if 0 < len(words) <= _MOST_WORDS:
        # The head of a phrase is its last word in English ("Product owner"), and its first in Russian.
        head = words[-1] if words[0].isascii() else words[0]
        stem = _ENDING.sub("", head).removesuffix("s")
        if subject := next(filter(None, map(_SUBJECTS.get, (head, stem, f"{stem}а", f"{stem}ь"))), None):
            return subject
    return "personal" if any(label.topic in ("party", "user", "name", "holding") for label in labels) else ""
