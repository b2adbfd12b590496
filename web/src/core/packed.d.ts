declare module "*?packed" {
  const gzippedInBase64: string;
  export default gzippedInBase64;
}
