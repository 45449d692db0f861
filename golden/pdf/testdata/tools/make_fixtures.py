"""Writes the documents in the folder above.

One handbook is saved by Typst and by LibreOffice, the latter also as DOCX. To
write them again, install LibreOffice Writer and run:

    pip install typst pikepdf
    python make_fixtures.py
"""

import subprocess
import tempfile
from pathlib import Path

import pikepdf
import typst

OUT = Path(__file__).resolve().parent.parent

MOORING = (
    "The harbour office is responsible for the administration of all moorings, and its well-known "
    "waiting list is published every January. Applications are considered in chronological order, "
    "although commercial fishermen receive preferential treatment. Accommodation for visiting "
    "yachts is available on the northern pontoon throughout the summer season."
)
WEATHER = (
    "Meteorological information is displayed outside the office, and is broadcast on channel twelve "
    "every morning. When a storm warning is in force, owners must double their lines and remove "
    "everything from the deck that the wind could carry away. Responsibility for damage lies with "
    "the owner, whose insurance documentation must be shown on request."
)
NOTE = "Boats under five metres pay half."
ROWS = [
    ["Berth", "Night", "Includes"],
    ["North pontoon", "308", "Water, electricity and the use of the showers in the old customs house"],
    ["Buoy", "95", "Nothing"],
]

TYPST = f"""
#set document(title: "Harbour Handbook", date: none)
#set page(width: 16cm, height: 9cm, margin: 1.6cm, columns: 2, numbering: "1",
  header: text(8pt)[Port of Ness #h(1fr) Edition 4])
#set text(10pt)
#set par(justify: true, spacing: 0.65em, first-line-indent: 1em)
= Moorings
{MOORING}#footnote[{NOTE}]

{WEATHER}
== Arriving
+ Call the office.
+ Show these papers:
  - the registration
  - proof of insurance that is valid for the whole of the stay
== Weather
{WEATHER} The basin holds 10#super(typographic: false)[6] litres.
#set page(columns: 1)
#set par(justify: false)
= Fees
#table(columns: (auto, auto, 5cm), {", ".join(f"[{cell}]" for row in ROWS for cell in row)})
```sh
# book a berth
harbour book --nights 2
```
"""

FODT = f"""<?xml version="1.0" encoding="UTF-8"?>
<office:document xmlns:office="urn:oasis:names:tc:opendocument:xmlns:office:1.0"
 xmlns:text="urn:oasis:names:tc:opendocument:xmlns:text:1.0" xmlns:table="urn:oasis:names:tc:opendocument:xmlns:table:1.0"
 xmlns:style="urn:oasis:names:tc:opendocument:xmlns:style:1.0" xmlns:dc="http://purl.org/dc/elements/1.1/"
 xmlns:fo="urn:oasis:names:tc:opendocument:xmlns:xsl-fo-compatible:1.0"
 office:version="1.3" office:mimetype="application/vnd.oasis.opendocument.text">
<office:meta><dc:title>Harbour Handbook</dc:title></office:meta>
<office:styles>
 <style:style style:name="Standard" style:family="paragraph"><style:paragraph-properties fo:margin-bottom="6pt"/>
  <style:text-properties fo:font-size="10pt"/></style:style>
 <style:style style:name="Heading_20_1" style:display-name="Heading 1" style:family="paragraph" style:default-outline-level="1">
  <style:text-properties fo:font-size="15pt"/></style:style>
 <style:style style:name="Heading_20_2" style:display-name="Heading 2" style:family="paragraph" style:default-outline-level="2">
  <style:text-properties fo:font-size="12pt"/></style:style>
 <style:style style:name="Footnote" style:family="paragraph"><style:text-properties fo:font-size="8pt"/></style:style>
 <text:list-style style:name="Steps">
  <text:list-level-style-number text:level="1" style:num-format="1" style:num-suffix=".">
   <style:list-level-properties text:min-label-width="0.7cm"/></text:list-level-style-number>
  <text:list-level-style-bullet text:level="2" text:bullet-char="•">
   <style:list-level-properties text:space-before="0.7cm" text:min-label-width="0.7cm"/></text:list-level-style-bullet>
 </text:list-style>
</office:styles>
<office:automatic-styles><style:page-layout style:name="Small">
 <style:page-layout-properties fo:page-width="14cm" fo:page-height="9cm" fo:margin="1cm"/>
 <style:footer-style><style:header-footer-properties fo:margin-top="0.5cm"/></style:footer-style></style:page-layout></office:automatic-styles>
<office:master-styles><style:master-page style:name="Standard" style:page-layout-name="Small"><style:footer>
 <text:p text:style-name="Footnote">Page <text:page-number text:select-page="current"/> of <text:page-count/></text:p>
</style:footer></style:master-page></office:master-styles>
<office:body><office:text>
<text:h text:style-name="Heading_20_1" text:outline-level="1">Moorings</text:h>
<text:p text:style-name="Standard">{MOORING}<text:note text:note-class="footnote"><text:note-citation>1</text:note-citation>
<text:note-body><text:p text:style-name="Footnote">{NOTE}</text:p></text:note-body></text:note></text:p>
<text:p text:style-name="Standard">{WEATHER}</text:p>
<text:h text:style-name="Heading_20_2" text:outline-level="2">Arriving</text:h>
<text:list text:style-name="Steps">
<text:list-item><text:p text:style-name="Standard">Call the office.</text:p></text:list-item>
<text:list-item><text:p text:style-name="Standard">Show these papers:</text:p><text:list>
<text:list-item><text:p text:style-name="Standard">the registration</text:p></text:list-item>
<text:list-item><text:p text:style-name="Standard">proof of insurance</text:p></text:list-item></text:list></text:list-item></text:list>
<text:h text:style-name="Heading_20_1" text:outline-level="1">Fees</text:h>
<table:table><table:table-column table:number-columns-repeated="3"/>
{"".join("<table:table-row>" + "".join(f'<table:table-cell><text:p text:style-name="Standard">{cell}</text:p></table:table-cell>' for cell in row) + "</table:table-row>" for row in ROWS)}
</table:table>
<text:p text:style-name="Standard">Fees are paid on arrival.</text:p>
</office:text></office:body></office:document>
"""


def protect(name: str, user_password: str) -> None:
    with pikepdf.new() as pdf:
        page = pdf.add_blank_page()
        font = pikepdf.Dictionary(Type=pikepdf.Name.Font, Subtype=pikepdf.Name.Type1, BaseFont=pikepdf.Name.Helvetica)
        page.Resources = pikepdf.Dictionary(Font=pikepdf.Dictionary(F=font))
        page.Contents = pdf.make_stream(b"BT /F 12 Tf 72 700 Td (The gate code is 4417.) Tj ET")
        rights = pikepdf.Permissions(extract=False)
        pdf.save(OUT / name, encryption=pikepdf.Encryption(owner="owner", user=user_password, allow=rights))


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        source = Path(scratch, "typst.typ")
        source.write_text(TYPST, encoding="utf-8")
        typst.compile(str(source), output=str(OUT / "typst.pdf"))
        source = Path(scratch, "writer.fodt")
        source.write_text(FODT, encoding="utf-8")
        for extension in ("pdf", "docx"):
            subprocess.run(["soffice", "--headless", "--convert-to", extension, "--outdir", str(OUT), str(source)], check=True)
    protect("owner-password.pdf", "")
    protect("user-password.pdf", "user")


if __name__ == "__main__":
    main()
