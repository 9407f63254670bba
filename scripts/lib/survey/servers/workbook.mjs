// The smallest Excel workbook, for a server that can only change one that exists.

import { strToU8, zipSync } from "fflate";

const SCHEMAS = "http://schemas.openxmlformats.org";
const MAIN = `xmlns="${SCHEMAS}/spreadsheetml/2006/main"`;
const RELATIONS = `${SCHEMAS}/officeDocument/2006/relationships`;

const link = (type, target) =>
  `<Relationships xmlns="${SCHEMAS}/package/2006/relationships">
<Relationship Id="rId1" Type="${RELATIONS}/${type}" Target="${target}"/></Relationships>`;

const PARTS = {
  "[Content_Types].xml": `<Types xmlns="${SCHEMAS}/package/2006/content-types"/>`,
  "_rels/.rels": link("officeDocument", "xl/workbook.xml"),
  "xl/_rels/workbook.xml.rels": link("worksheet", "worksheets/sheet1.xml"),
  "xl/workbook.xml": `<workbook ${MAIN} xmlns:r="${RELATIONS}">
<sheets><sheet name="Sheet1" sheetId="1" r:id="rId1"/></sheets></workbook>`,
  "xl/worksheets/sheet1.xml": `<worksheet ${MAIN}><dimension ref="A1"/><sheetData/></worksheet>`,
};

export function emptyWorkbook() {
  const parts = Object.entries(PARTS).map(([name, text]) => [name, strToU8(text)]);
  return zipSync(Object.fromEntries(parts), { mtime: "2024-01-01" });
}
