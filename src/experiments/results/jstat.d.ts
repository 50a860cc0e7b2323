declare module 'jstat' {
  const jStat: {
    readonly normal: { inv(probability: number, mean: number, deviation: number): number }
    readonly studentt: { inv(probability: number, degrees: number): number }
    mean(values: readonly number[]): number
    variance(values: readonly number[], isSample: boolean): number
  }
  export default jStat
}
