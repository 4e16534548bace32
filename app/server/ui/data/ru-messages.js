// The proxy's errors and warnings in Russian, by their English wording, in which `{}` stands for what varies.
// They are replaced from the top down. What is not listed here stays in English.
export default {
  // The proxy and the upstream
  "Check that nymgate serve is still running.": "Проверьте, что nymgate serve ещё работает.",
  "nymgate failed with {}. Its log says where.": "Внутренняя ошибка nymgate. Подробности — в его журнале.",
  "The proxy is at its limit (the setting max_requests).": "Слишком много запросов сразу (настройка max_requests).",
  "The upstream {} can't be reached{}.": "Не удаётся подключиться к {0}.",
  "If it is Ollama, start it with `ollama serve`.": "Если это Ollama, запустите её командой `ollama serve`.",
  "Ollama is not running at {}. Start it with `ollama serve`, or set another upstream.":
    "Ollama не запущена по адресу {0}. Запустите `ollama serve` или укажите другого провайдера.",
  "The upstream {} does not speak HTTPS. If it is on your own network, try http://.":
    "Сервер {0} не поддерживает HTTPS. Если он в вашей сети, попробуйте http://.",
  "The certificate of {} is not trusted. For a company's own CA, set ca_bundle.":
    "Сертификат {0} не доверенный. Для корпоративного центра сертификации задайте ca_bundle.",
  "The upstream sent nothing for {} seconds (the setting upstream_timeout).":
    "Провайдер молчал {0} с (настройка upstream_timeout).",
  "The upstream's reply broke off ({}).": "Соединение с провайдером прервалось.",
  "The upstream closed the stream before the reply was complete.": "Провайдер закрыл соединение, не закончив ответ.",
  "The upstream answered HTTP {} with a web page.": "Провайдер ответил веб-страницей (HTTP {0}).",
  "The upstream answered HTTP {} with something that is not JSON.": "Провайдер ответил не в формате JSON (HTTP {0}).",
  "Check that the upstream URL is the API's base; it usually ends in /v1.":
    "Проверьте, что указан базовый адрес API: обычно он кончается на /v1.",
  "Run it by hand to see why.": "Запустите эту команду вручную, чтобы узнать причину.",

  // Keys and policies
  "The page needs a valid key of this gateway.": "Нужен действующий ключ этого шлюза.",
  "This gateway needs {}, and this is not a valid one.": "Это не действующий ключ этого шлюза.",
  "The page's token is missing or has expired. Run `nymgate ui`.": "Получите новую ссылку командой `nymgate ui`.",
  "This link is not valid, or has expired. Ask for a new one.": "Ссылка недействительна или устарела. Попросите новую.",
  "This key's policy is not in the gateway's configuration.": "Её нет в настройках шлюза.",
  "This key's policy does not allow that model or upstream.": "Политика ключа не разрешает эту модель или провайдера.",
  "{} may make {} requests a minute.": "Разрешено запросов в минуту: {1}.",
  "{} may have {} requests running at once.": "Разрешено одновременных запросов: {1}.",
  "This gateway needs the header {} to say who is asking (require_user_header).":
    "Шлюзу нужен заголовок {0} с именем пользователя (настройка require_user_header).",
  "The policy does not let {} through.": "Политика не пропускает данные типа {0}.",
  "This key's policy does not let it allow values (may_allow).":
    "Политика ключа не позволяет разрешать значения (may_allow).",
  "The settings block or redact {}, so it can't be allowed.":
    "Настройки блокируют или удаляют тип {0}, поэтому разрешить его нельзя.",

  // Masking and the vault
  "Nothing was forwarded.": "Ничего не отправлено.",
  "The detector '{}' failed with {}.": "В детекторе «{0}» произошла ошибка.",
  "The detector '{}' gave a span outside the text, or a malformed type.":
    "Детектор «{0}» вернул некорректный результат.",
  "Masking took over {} seconds (the setting detector_timeout).":
    "Маскирование заняло больше {0} с (настройка detector_timeout).",
  "The page takes up to {} characters. For more, use `nymgate mask`.":
    "Наибольшее число знаков на странице — {0}. Для длинных текстов есть `nymgate mask`.",
  "The request has over {} characters of text (the setting max_characters). Send it in parts.":
    "Наибольшее число знаков в запросе — {0} (настройка max_characters). Отправьте текст по частям.",
  "The request is over {} MB (the setting max_body_mb).": "Запрос больше {0} МБ (настройка max_body_mb).",
  "A correction needs two letters or digits, and may have {} words at most.":
    "В исправлении нужны хотя бы две буквы или цифры и не больше {0} слов.",
  "There are {} corrections already. Longer lists belong in the setting terms.":
    "Исправлений уже {0}. Для длинных списков есть настройка terms.",
  "This key has no such conversation in the vault.": "Он забыт, или истёк его срок хранения.",
  "This key has no conversation of that name in the vault.": "Он забыт, или истёк его срок хранения.",
  "The conversation is being changed by other requests. Send this one again.":
    "Диалог сейчас меняют другие запросы. Повторите.",
  "The database can't be reached. In its password, write @ as %40 and / as %2F.":
    "База данных недоступна. В её пароле пишите %40 вместо @ и %2F вместо /.",
  "The database refused a statement, or database_url is malformed ({}).":
    "База данных отклонила запрос, или database_url записан с ошибкой.",
  "The database is read-only.": "База данных доступна только для чтения.",
  "The database failed:": "Сбой базы данных:",
  "The vault failed:": "Сбой хранилища:",
  "The vault's key was changed. Restart this process with the new one.":
    "Ключ хранилища изменён. Перезапустите прокси с новым ключом.",

  // Files that can't be read
  "This type of file can't be masked. These can: {}, and their relatives.":
    "Файлы этого типа замаскировать нельзя. Подходят {0} и родственные форматы.",
  "The file is damaged, or not of the type that its name says.":
    "Файл повреждён или не соответствует своему расширению.",
  "The file is not of the type that its name says.": "Файл не соответствует своему расширению.",
  "The file is encrypted, or in the old Office format. Save it in the new one, with no password.":
    "Файл зашифрован или сохранён в старом формате Office. Сохраните его в новом формате без пароля.",
  "The file is encrypted. Save it with no password.": "Файл зашифрован. Сохраните его без пароля.",
  "The file is not a Word document.": "Это не документ Word.",
  "The file is not an Excel workbook.": "Это не книга Excel.",
  "The file is not a PowerPoint presentation.": "Это не презентация PowerPoint.",
  "The file is not RTF.": "Это не файл RTF.",
  "The file is not an e-mail message: it has no headers.": "Это не письмо: в файле нет заголовков.",
  "The file is a zip archive, but not an Office document.": "Это zip-архив, а не документ Office.",
  "The file is a zip archive, but not an OpenDocument file.": "Это zip-архив, а не файл OpenDocument.",
  "It has NUL bytes.": "В нём есть нулевые байты.",
  "The file is not text.": "Это не текстовый файл.",
  "The file is not text in a known encoding.": "Кодировка файла не распознана.",
  "The file's encoding is ambiguous: it could be": "Кодировку нельзя определить однозначно, подходят:",
  "Save it as UTF-8.": "Сохраните его в UTF-8.",
  "The file is UTF-8 with some broken bytes. Open it and save it again.":
    "В файле UTF-8 есть испорченные байты. Откройте его и сохраните заново.",
  "The file is compressed in a way that Office documents are not.": "Файл сжат не так, как документы Office.",
  "The file's XML declares a document type or entities, which Office documents never do.":
    "В XML файла объявлены тип документа или сущности, чего не бывает в документах Office.",
  "The XML declares entities, whose text can't be masked. Save it with them expanded.":
    "В XML объявлены сущности, их текст замаскировать нельзя. Сохраните файл с раскрытыми сущностями.",
  "The workbook has two tables of strings.": "В книге две таблицы строк.",
  "The file unpacks to far more than its size. It looks like a zip bomb.":
    "Файл слишком сильно растёт при распаковке и похож на zip-бомбу.",
  "The file unpacks to more than {} MB. It may be a zip bomb.":
    "После распаковки файл больше {0} МБ. Возможно, это zip-бомба.",
  "The file holds more than {} characters of text.": "Число знаков в файле превышает {0}.",
  "The file's attachments are nested more than {} deep.": "Глубина вложений превышает {0}.",
  "The message is encrypted or sealed by a signature. Save a decrypted copy.":
    "Письмо зашифровано или упаковано в подпись. Сохраните расшифрованную копию.",
  "The message's parts are encoded, and the boundary between them is missing.":
    "Части письма закодированы, а граница между ними потеряна.",
  "The PDF is encrypted. Save a copy that opens with no password.": "PDF зашифрован. Сохраните копию без пароля.",
  "The PDF has more than {} scanned pages.": "Число сканированных страниц в PDF превышает {0}.",
  "The PDF has more than {} pages.": "Число страниц в PDF превышает {0}.",
  "The PDF has no text that can be read.": "В PDF нет читаемого текста.",
  "Split it{}.": "Разделите файл на части.",

  // What is left out of a file
  "in RTF: pictures": "in RTF: изображения",
  "Left out, as they are not read in RTF: {}. Save the file as docx to keep them.":
    "В RTF не читаются и пропущены: {0}. Чтобы сохранить их, запишите файл как docx.",
  "Left out, as they can't be masked:": "Пропущено, так как это нельзя замаскировать:",
  "Left out, as it can't be masked:": "Пропущено, так как это нельзя замаскировать:",
  "An attachment is left out.": "Вложение пропущено.",
  "An attachment ({}) is left out.": "Вложение ({0}) пропущено.",
  "Text that a tracked change deletes is left out.": "Текст, удалённый в режиме исправлений, пропущен.",
  "The data of charts is left out.": "Данные диаграмм пропущены.",
  "Pictures, frames and media that the page only links to are not read.":
    "Картинки, фреймы и медиа, на которые страница только ссылается, не читаются.",
  "An attached Outlook item or linked file is left out. Save it as a file of its own.":
    "Вложенный элемент Outlook или связанный файл пропущен. Сохраните его отдельно.",
  "The message's text is stored only as RTF, and is left out. Save the message as eml.":
    "Текст письма хранится только в RTF и пропущен. Сохраните письмо как eml.",
  "Files that are attached to the PDF are left out.": "Вложенные в PDF файлы пропущены.",
  "Comments and form fields are kept only as far as they show on the page.":
    "Комментарии и поля форм сохранены только в той части, что видна на странице.",
  "Pages {} of {}:": "Страницы {0} из {1}:",
  "Page {} of {}:": "Страница {0} из {1}:",
  "a scan, or text that is garbled by its font, is not read, and left out.":
    "скан или искажённый шрифтом текст не прочитан и пропущен.",
  "pictures are not read, and left out.": "изображения не прочитаны и пропущены.",
  "pictures are left out, but for the text that OCR read.": "от изображений остался только распознанный текст.",
  "parts that OCR could not read are": "нераспознанные части",
  "bar codes and QR codes are": "штрихкоды и QR-коды",

  // Pictures
  "It is a picture, and only the text that OCR read in it is given.":
    "Это изображение: в сообщение попадает только распознанный на нём текст.",
  "A picture with no readable text is left out.": "Изображение без читаемого текста пропущено.",
  "A picture is left out.": "Изображение пропущено.",
  "The pictures after the first {} are left out.": "Изображения после первых {0} пропущены.",
  "Its pictures are not read.": "Изображения в файле не прочитаны.",
  "Its pictures are kept as they are. Check them for personal data.":
    "Изображения в копии оставлены как есть. Проверьте, нет ли на них персональных данных.",
  "Only the first of the picture's {} frames or pages is read.": "Прочитан только первый кадр из {0}.",
  "Bar codes and QR codes are": "Штрихкоды и QR-коды",
  "Parts of a picture that could not be read are": "Нераспознанные части изображения",
  "Pictures can't be masked while the setting pictures is refuse.":
    "Пока в настройке pictures стоит refuse, изображения не маскируются.",
  "The picture has no readable text.": "На изображении нет читаемого текста.",
  "The picture has more than {} million pixels. Make it smaller.":
    "В изображении больше {0} млн пикселей. Уменьшите его.",
  "The picture is damaged, or is not {} or TIFF.": "Изображение повреждено, или его формат — не {0} и не TIFF.",
  "The picture is damaged.": "Изображение повреждено.",
  "The settings turn OCR off.": "Распознавание текста выключено в настройках.",
  "OCR is not available:": "Распознавание текста недоступно:",
  "nymgate's extra `pictures` is not installed.": "не установлено дополнение nymgate `pictures`.",
  "the program tesseract is not installed, or not on the PATH.":
    "программа tesseract не установлена или её нет в PATH.",
  "Tesseract has no data for the language": "у Tesseract нет данных для языка",
  "OCR took more than {} seconds.": "Распознавание заняло больше {0} с.",
  "Tesseract failed. Run `nymgate doctor`.": "Сбой Tesseract. Запустите `nymgate doctor`.",

  // The words that those sentences end with
  "left out.": "пропущены.",
  "covered.": "закрашены.",
  "routing and other technical headers": "маршрутные и другие служебные заголовки",
  "macros, fonts or embedded files": "макросы, шрифты или встроенные файлы",
  "data inside a link": "данные внутри ссылки",
  "a binary property": "двоичное свойство",
  "the thumbnail": "эскиз",
  "custom XML data": "пользовательские данные XML",
  "embedded files": "встроенные файлы",
  "embedded fonts": "встроенные шрифты",
  "pivot table data": "данные сводных таблиц",
  "the stored copy of a linked workbook's cells": "сохранённая копия ячеек связанной книги",
  "printer settings": "настройки принтера",
  "sound and video": "звук и видео",
  "headers and footers": "колонтитулы",
  "text boxes": "надписи",
  "footnotes": "сноски",
  "comments": "примечания",
  "unknown parts": "неизвестные части",
  "macros": "макросы",
  "scripts": "скрипты",
};
