import { constants, deflateRawSync } from 'node:zlib'

export function servedAsPdf(body) {
  return { headers: { 'content-type': 'application/pdf' }, body }
}

export function pdfSaying(text, producer = 'one') {
  return pdfDrawing(`BT /F1 12 Tf 20 100 Td (${text}) Tj ET`, { producer })
}

/** About 1 MB, whose one page inflates to 1 GB of spaces. */
export function pdfBomb() {
  // A fully flushed block stands alone, so it can be repeated.
  const block = deflateRawSync(Buffer.alloc(1 << 20, ' '), { finishFlush: constants.Z_FULL_FLUSH })
  const stream = Buffer.concat([Buffer.from([0x78, 0x9c]), ...Array(1024).fill(block), deflateRawSync('')])
  return Buffer.from(pdfDrawing(stream.toString('latin1'), { filter: '/Filter /FlateDecode' }), 'latin1')
}

function pdfDrawing(stream, { producer = 'one', filter = '' }) {
  const objects = [
    '<< /Type /Catalog /Pages 2 0 R >>',
    '<< /Type /Pages /Kids [3 0 R] /Count 1 >>',
    '<< /Type /Page /Parent 2 0 R /MediaBox [0 0 300 200] /Contents 4 0 R /Resources << /Font << /F1 5 0 R >> >> >>',
    `<< /Length ${stream.length} ${filter} >>\nstream\n${stream}\nendstream`,
    '<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>',
  ]
  const body = objects.map((object, index) => `${index + 1} 0 obj\n${object}\nendobj\n`).join('')
  return `%PDF-1.4\n%${producer}\n${body}trailer\n<< /Root 1 0 R >>\n%%EOF`
}
