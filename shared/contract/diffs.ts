export const diffMethods = {}
